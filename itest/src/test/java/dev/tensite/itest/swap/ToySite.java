package dev.tensite.itest.swap;

import dev.tensite.ElementType;
import dev.tensite.Health;
import dev.tensite.Tensor;
import dev.tensite.TensorMemory;
import dev.tensite.program.Node;
import dev.tensite.program.Program;
import dev.tensite.program.Value;
import dev.tensite.site.DeviceIdentity;
import dev.tensite.site.Executable;
import dev.tensite.site.PrepareOptions;
import dev.tensite.site.Recompile;
import dev.tensite.site.SiteCard;
import dev.tensite.site.Support;
import dev.tensite.site.TensorExecutor;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.osgi.framework.BundleActivator;
import org.osgi.framework.BundleContext;
import org.osgi.framework.ServiceRegistration;

/**
 * A third party's site, which negates float32 tensors in no modeled time. It tells a test of each thing that it does, so
 * that the test can throw or block there.
 */
public final class ToySite implements TensorExecutor, Recompile, BundleActivator {
    private final List<ServiceRegistration<?>> registrations = new ArrayList<>();
    private String name = "toy";
    private String revision;
    private Consumer<String> hook = _ -> {};
    private volatile boolean stopped;

    /** For an activator. */
    public ToySite() {}

    /** For Declarative Services. */
    public ToySite(BundleContext context, Map<String, Object> properties) throws Exception {
        name = (String) properties.get("site");
        activate(context);
    }

    @SuppressWarnings({"unchecked", "rawtypes"})
    private void activate(BundleContext context) throws Exception {
        revision = context.getBundle().getHeaders().get("Toy-Revision");
        for (var reference : context.getServiceReferences(Consumer.class, "(toy=hook)")) {
            hook = context.getService(reference);
        }
        hook.accept("activate " + revision);
    }

    @Override
    public void start(BundleContext context) throws Exception {
        activate(context);
        registrations.add(context.registerService(TensorExecutor.class, this, null));
    }

    /** Breaks the site before the framework unregisters it, as a careless activator does. */
    @Override
    public void stop(BundleContext context) throws InterruptedException {
        stopped = true;
        Thread.sleep(50);
    }

    @Override
    public SiteCard card() {
        return SiteCard.builder(
                        name, revision, DeviceIdentity.of("toy", "1", "java").asNonPhysical())
                .operations(Set.of(revision.equals("narrow") ? "abs" : "neg"))
                .health(revision.equals("absent") ? Health.absent("no toy is plugged in") : Health.ready())
                .build();
    }

    @Override
    public Support supports(Program program) {
        Support listed = TensorExecutor.super.supports(program);
        if (!listed.isSupported()) {
            return listed;
        }
        for (Node node : program.nodes()) {
            if (!node.output().type().elementType().equals(ElementType.FLOAT32)) {
                return Support.no(node, "the toy has only float32");
            }
        }
        return listed;
    }

    @Override
    public Executable prepare(Program program, PrepareOptions options) {
        hook.accept("prepare " + revision);
        return (inputs, context) -> {
            hook.accept("run " + revision);
            if (stopped) {
                throw new IllegalStateException("the toy has stopped");
            }
            context.modeled(1);
            return program.outputs().stream()
                    .map(output -> evaluate(output, program, inputs))
                    .toList();
        };
    }

    private static Tensor evaluate(Value value, Program program, List<Tensor> inputs) {
        if (value.producer().isEmpty()) {
            Tensor given = value.constant().isPresent()
                    ? value.constant().get().tensor()
                    : inputs.get(program.inputs().indexOf(value));
            return Tensor.copyOf(given.type(), TensorMemory.view(given));
        }
        Node node = value.producer().get();
        float[] elements = evaluate(node.input(0), program, inputs).toFloatArray();
        for (int i = 0; i < elements.length; i++) {
            elements[i] = node.operation().id().equals("abs") ? Math.abs(elements[i]) : ToyKernel.negate(elements[i]);
        }
        return Tensor.of(elements).reshape(value.type().shape());
    }

    @Override
    public void recompile() {
        hook.accept("recompile " + revision);
    }
}
