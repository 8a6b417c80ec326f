package dev.tensite.auto.route;

import dev.tensite.TensiteException;
import dev.tensite.Tensor;
import dev.tensite.TensorMemory;
import dev.tensite.auto.policy.DoubtfulResultException;
import dev.tensite.auto.policy.Failure;
import dev.tensite.core.evidence.Agreement;
import dev.tensite.core.evidence.Marks;
import dev.tensite.core.sites.Generation;
import dev.tensite.core.sites.Job;
import dev.tensite.program.Program;
import dev.tensite.site.NumericalDivergenceException;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.time.Duration;
import java.util.List;

/** Holds a device's results to the CPU's, and draws the consequences of its failures. */
final class Judge {
    /** So many doubtful results in a row are no coincidence. */
    private static final int MAX_DOUBTS = 3;

    private static final Duration COOL_DOWN = Duration.ofSeconds(30);

    private final Chooser chooser;
    private final Clocks clocks;

    Judge(Chooser chooser, Clocks clocks) {
        this.chooser = chooser;
        this.clocks = clocks;
    }

    /** Marks the device as verified for this job, or throws why its result must not be used. */
    void compare(Generation device, Job job, List<Tensor> inputs, List<Tensor> expected, List<Tensor> actual) {
        Program program = job.program();
        Agreement agreement = Agreement.of(program, expected, actual);
        if (agreement.level() == Agreement.Level.AGREES) {
            // Models are warmed with zeros, on which even a device that doubles everything is right.
            if (!areZeros(inputs) && !areZeros(expected)) {
                device.marks().verify(job.owner().token(), program);
            }
            return;
        }
        String detail = "site \"" + device.name() + "\" differs from the CPU in " + agreement.detail();
        if (agreement.level() == Agreement.Level.DOUBTFUL && device.marks().doubt(program) < MAX_DOUBTS) {
            throw new DoubtfulResultException(detail);
        }
        throw new NumericalDivergenceException(detail);
    }

    private static boolean areZeros(List<Tensor> tensors) {
        for (Tensor tensor : tensors) {
            MemorySegment bytes = TensorMemory.view(tensor);
            for (long i = 0; i < bytes.byteSize(); i++) {
                if (bytes.get(ValueLayout.JAVA_BYTE, i) != 0) {
                    return false;
                }
            }
        }
        return !tensors.isEmpty();
    }

    /** Keeps later calls from meeting the same failure. A lost device has already been taken out by core. */
    void blame(Generation device, Job job, TensiteException error) {
        Program program = job.program();
        Failure failure = Failure.of(error);
        String detail = String.valueOf(error.getMessage());
        if (failure.deopts()) {
            device.marks().distrust(program.fingerprint());
            device.deopts().record(program.fingerprint(), failure.key(), detail);
        } else if (failure == Failure.UNSUPPORTED) {
            device.marks().decline(program, device.name() + " declined this program: " + detail);
        } else if (failure == Failure.OUT_OF_MEMORY) {
            cool(device, job, false);
        }
        chooser.reconsider();
    }

    void cool(Generation device, Job job, boolean fitsHalved) {
        device.marks().cool(job.program(), new Marks.Cooling(clocks.now() + COOL_DOWN.toNanos(), fitsHalved));
        chooser.reconsider();
    }

    static boolean isBarred(Generation device, Job job) {
        return device.deopts().find(job.program().fingerprint()).isPresent();
    }
}
