package dev.tensite.examples;

import dev.tensite.ElementType;
import dev.tensite.Tensor;
import dev.tensite.TensorMemory;
import dev.tensite.program.Elementwise;
import dev.tensite.program.Node;
import dev.tensite.program.Program;
import dev.tensite.program.Value;
import dev.tensite.site.DeviceIdentity;
import dev.tensite.site.Executable;
import dev.tensite.site.PrepareOptions;
import dev.tensite.site.SiteCard;
import dev.tensite.site.Support;
import dev.tensite.site.TensorExecutor;
import java.util.Set;
import org.osgi.framework.BundleActivator;
import org.osgi.framework.BundleContext;

/** The smallest useful site: it has one operation on one element type, and declines everything else. */
public final class NegatingSite implements TensorExecutor, BundleActivator {
    private String revision = "";

    /** The framework unregisters the site when the bundle stops. With Declarative Services, {@code @Component} does this. */
    @Override
    public void start(BundleContext context) {
        revision = context.getBundle().getVersion().toString();
        context.registerService(TensorExecutor.class, this, null);
    }

    @Override
    public void stop(BundleContext context) {}

    @Override
    public SiteCard card() {
        return SiteCard.builder("negating", revision, DeviceIdentity.of("a loop", "none", "java"))
                .onHost()
                .operations(Set.of("neg"))
                .build();
    }

    @Override
    public Support supports(Program program) {
        for (Node node : program.nodes()) {
            if (!node.operation().equals(Elementwise.Unary.NEG)
                    || !node.input(0).type().elementType().equals(ElementType.FLOAT32)) {
                return Support.no(node, "this site only negates float32");
            }
        }
        return Support.yes();
    }

    @Override
    public Executable prepare(Program program, PrepareOptions options) {
        return (inputs, context) -> {
            Tensor[] values = new Tensor[program.values().size()];
            for (Value value : program.values()) {
                // A constant's memory belongs to its model, and an output may be a constant.
                value.constant()
                        .ifPresent(constant ->
                                values[value.id()] = Tensor.copyOf(value.type(), TensorMemory.view(constant.tensor())));
            }
            for (int i = 0; i < inputs.size(); i++) {
                values[program.inputs().get(i).id()] = inputs.get(i);
            }
            for (Node node : program.nodes()) {
                context.checkpoint();
                values[node.output().id()] = negate(values[node.input(0).id()]);
            }
            return program.outputs().stream().map(output -> values[output.id()]).toList();
        };
    }

    private static Tensor negate(Tensor tensor) {
        float[] elements = tensor.toFloatArray();
        for (int i = 0; i < elements.length; i++) {
            elements[i] = -elements[i];
        }
        return Tensor.of(elements).reshape(tensor.type().shape());
    }
}
