package dev.tensite.site;

import dev.tensite.Tensor;
import dev.tensite.program.Program;
import java.util.List;

/** A program with its inputs, for {@link TensorExecutor#execute}. Immutable. */
public final class Request {
    private final Program program;
    private final List<Tensor> inputs;
    private final PrepareOptions options;
    private final CallContext context;

    private Request(Program program, List<Tensor> inputs, PrepareOptions options, CallContext context) {
        this.program = program;
        this.inputs = inputs;
        this.options = options;
        this.context = context;
    }

    public static Request of(Program program, List<Tensor> inputs) {
        return new Request(program, List.copyOf(inputs), PrepareOptions.defaults(), CallContext.unobserved());
    }

    public Request withOptions(PrepareOptions other) {
        return new Request(program, inputs, other, context);
    }

    public Request withContext(CallContext other) {
        return new Request(program, inputs, options, other);
    }

    public Program program() {
        return program;
    }

    public List<Tensor> inputs() {
        return inputs;
    }

    public PrepareOptions options() {
        return options;
    }

    public CallContext context() {
        return context;
    }
}
