package dev.tensite.modeled;

import dev.tensite.CancelledException;
import dev.tensite.Tensor;
import dev.tensite.site.AssemblyFailedException;
import dev.tensite.site.DeviceLostException;
import dev.tensite.site.SiteException;
import dev.tensite.site.SiteOutOfMemoryException;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;

/** Decides which faults strike. The same seed and the same order of calls give the same faults. Thread-safe. */
final class Faults {
    private final Behaviour behaviour;
    private final Map<Fault, LongAdder> fired;
    private final Random dice;
    private final CountDownLatch ended = new CountDownLatch(1);

    Faults(Behaviour behaviour, Map<Fault, LongAdder> fired) {
        this.behaviour = behaviour;
        this.fired = fired;
        // Random's first draws are much alike for small seeds, unless they are scrambled.
        this.dice = new Random(new SplittableRandom(behaviour.seed()).nextLong());
    }

    Behaviour behaviour() {
        return behaviour;
    }

    void beforeAssembly() {
        if (strikes(Fault.ASSEMBLY_FAILURE)) {
            throw new AssemblyFailedException("a modeled assembly failure");
        }
    }

    void beforeLaunch() {
        if (strikes(Fault.OUT_OF_MEMORY)) {
            throw new SiteOutOfMemoryException("a modeled lack of device memory");
        }
        if (strikes(Fault.LAUNCH_ERROR)) {
            throw new SiteException("a modeled launch error");
        }
        if (strikes(Fault.HANG)) {
            hang();
            throw new DeviceLostException("a modeled hang", false);
        }
        if (strikes(Fault.DEVICE_LOSS)) {
            throw new DeviceLostException("a modeled device loss", false);
        }
    }

    List<Tensor> readBack(List<Tensor> outputs) {
        if (strikes(Fault.FAILED_READBACK)) {
            throw new SiteException("a modeled failure to read the outputs back");
        }
        if (strikes(Fault.WRONG_NUMBERS)) {
            return outputs.stream().map(Numbers::doubled).toList();
        }
        if (strikes(Fault.ZEROED_ROW)) {
            return outputs.stream().map(Numbers::withLastRowZeroed).toList();
        }
        return outputs;
    }

    /** Lets hung calls go. */
    void end() {
        ended.countDown();
    }

    private void hang() {
        try {
            boolean _ = ended.await(behaviour.hang().toNanos(), TimeUnit.NANOSECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new CancelledException("the call was interrupted", e);
        }
    }

    private boolean strikes(Fault fault) {
        double probability = behaviour.probability(fault);
        boolean strikes = probability > 0 && dice.nextDouble() < probability;
        if (strikes) {
            fired.computeIfAbsent(fault, _ -> new LongAdder()).increment();
        }
        return strikes;
    }
}
