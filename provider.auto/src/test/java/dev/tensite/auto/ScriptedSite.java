package dev.tensite.auto;

import dev.tensite.Health;
import dev.tensite.Tensor;
import dev.tensite.core.reference.ReferenceSite;
import dev.tensite.program.Program;
import dev.tensite.program.Scope;
import dev.tensite.site.CallContext;
import dev.tensite.site.DeviceIdentity;
import dev.tensite.site.Executable;
import dev.tensite.site.PrepareOptions;
import dev.tensite.site.Probe;
import dev.tensite.site.SiteCard;
import dev.tensite.site.TensorExecutor;
import dev.tensite.site.TrimMemory;
import dev.tensite.site.WarmUp;
import java.time.Duration;
import java.util.List;
import java.util.OptionalDouble;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.LongUnaryOperator;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/** Computes with the reference interpreter, takes a stated time on the rig's clock, and misbehaves on request. */
final class ScriptedSite implements TensorExecutor, TrimMemory, Probe, WarmUp {
    final AtomicInteger runs = new AtomicInteger();
    final AtomicInteger prepared = new AtomicInteger();
    final AtomicInteger open = new AtomicInteger();
    final AtomicInteger trims = new AtomicInteger();
    final List<Scope> released = new CopyOnWriteArrayList<>();

    volatile LongUnaryOperator nanosOfWork;
    volatile Consumer<Program> before = _ -> {};
    volatile UnaryOperator<Tensor> after = UnaryOperator.identity();
    volatile Runnable releasing = () -> {};
    volatile Runnable warming = () -> {};
    volatile Health health = Health.ready();
    String revision = "1";
    String driver = "1";

    private final String name;
    private final AtomicLong clock;

    ScriptedSite(String name, AtomicLong clock, LongUnaryOperator nanosOfWork) {
        this.name = name;
        this.clock = clock;
        this.nanosOfWork = nanosOfWork;
    }

    void failWith(Supplier<RuntimeException> error) {
        before = _ -> {
            throw error.get();
        };
    }

    @Override
    public SiteCard card() {
        return SiteCard.builder(name, revision, DeviceIdentity.of("scripted", driver, "test"))
                .health(health)
                .build();
    }

    @Override
    public Executable prepare(Program program, PrepareOptions options) {
        Executable reference = new ReferenceSite().prepare(program, options);
        prepared.incrementAndGet();
        open.incrementAndGet();
        return new Executable() {
            @Override
            public List<Tensor> run(List<Tensor> inputs, CallContext context) {
                runs.incrementAndGet();
                before.accept(program);
                clock.addAndGet(nanosOfWork.applyAsLong(program.work()));
                return reference.run(inputs, context).stream().map(after).toList();
            }

            @Override
            public void close() {
                open.decrementAndGet();
            }
        };
    }

    @Override
    public void release(Scope scope) {
        releasing.run();
        released.add(scope);
    }

    @Override
    public boolean awaitWarm(Duration timeout) {
        warming.run();
        return true;
    }

    @Override
    public long trimMemory() {
        return trims.incrementAndGet();
    }

    @Override
    public OptionalDouble temperatureCelsius() {
        return OptionalDouble.of(61.5);
    }
}
