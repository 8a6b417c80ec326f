package dev.tensite.core.testing;

import dev.tensite.Health;
import dev.tensite.Tensor;
import dev.tensite.core.reference.Interpreter;
import dev.tensite.program.Operation;
import dev.tensite.program.Program;
import dev.tensite.program.Scope;
import dev.tensite.site.CallContext;
import dev.tensite.site.DeviceIdentity;
import dev.tensite.site.Executable;
import dev.tensite.site.PrepareOptions;
import dev.tensite.site.SiteCard;
import dev.tensite.site.TensorExecutor;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;

/** The reference interpreter under any name, counting what it is asked and failing or blocking on request. */
public final class CountingSite implements TensorExecutor {
    public final List<Program> prepared = new CopyOnWriteArrayList<>();
    public final List<Scope> released = new CopyOnWriteArrayList<>();
    public final List<Program> ran = new CopyOnWriteArrayList<>();
    public final AtomicInteger open = new AtomicInteger();
    public volatile Runnable beforeRun = () -> {};
    public volatile boolean onHost;
    public volatile Health health = Health.ready();
    public volatile Set<String> operations = Operation.PRIMITIVES;

    private final String name;
    private final String revision;

    public CountingSite(String name, String revision) {
        this.name = name;
        this.revision = revision;
    }

    @Override
    public SiteCard card() {
        SiteCard.Builder card = SiteCard.builder(name, revision, DeviceIdentity.of("test", "none", "java"))
                .operations(operations)
                .health(health);
        return (onHost ? card.onHost() : card).build();
    }

    @Override
    public Executable prepare(Program program, PrepareOptions options) {
        prepared.add(program);
        open.incrementAndGet();
        return new Executable() {
            @Override
            public List<Tensor> run(List<Tensor> inputs, CallContext context) {
                beforeRun.run();
                ran.add(program);
                return Interpreter.run(program, inputs, context);
            }

            @Override
            public void close() {
                open.decrementAndGet();
            }
        };
    }

    @Override
    public void release(Scope scope) {
        released.add(scope);
    }

    /** How many nodes of an operation have run. */
    public long runsOf(String operation) {
        return ran.stream()
                .flatMap(program -> program.nodes().stream())
                .filter(node -> node.operation().id().equals(operation))
                .count();
    }
}
