package dev.tensite.examples.component;

import dev.tensite.Formula;
import dev.tensite.Model;
import dev.tensite.Result;
import dev.tensite.Tensor;
import dev.tensite.TensorRuntime;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Deactivate;
import org.osgi.service.component.annotations.Reference;

/** Turns scores into probabilities, as a service for other bundles and as a command of the Gogo shell. */
@Component(property = {"osgi.command.scope=example", "osgi.command.function=apply"})
public final class Probabilities implements Function<List<Number>, String> {
    private final Model model;

    /** The component comes and goes with the runtime. An ONNX file would come from {@code runtime.load}. */
    @Activate
    public Probabilities(@Reference TensorRuntime runtime) {
        model = runtime.define(Formula.of(scores -> scores.softmax(-1)));
    }

    /** Calls may come from any thread, and go on while a site is swapped. */
    @Override
    public String apply(List<Number> scores) {
        Result result = model.run(
                Tensor.of(scores.stream().mapToDouble(Number::doubleValue).toArray()));
        return Arrays.toString(result.get(0).toDoubleArray()) + " from "
                + result.route().site();
    }

    /** A bundle's models also close when it stops, but a component may end sooner. */
    @Deactivate
    void deactivate() {
        model.close();
    }
}
