package dev.tensite.testkit;

import dev.tensite.ElementType;
import dev.tensite.Tensor;
import dev.tensite.core.reference.ReferenceSite;
import dev.tensite.program.Program;
import dev.tensite.site.Executable;
import dev.tensite.site.PrepareOptions;
import dev.tensite.site.SiteCard;
import dev.tensite.site.TensorExecutor;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** The reference site with something changed in its programs' inputs or outputs. */
record FaultySite(Function<Executable, Executable> fault) implements TensorExecutor {
    private static final TensorExecutor SOUND = new ReferenceSite();

    static FaultySite onOutputs(UnaryOperator<Tensor> change) {
        return new FaultySite(sound -> (inputs, context) ->
                sound.run(inputs, context).stream().map(change).toList());
    }

    static FaultySite onInputs(UnaryOperator<Tensor> change) {
        return new FaultySite(sound ->
                (inputs, context) -> sound.run(inputs.stream().map(change).toList(), context));
    }

    /** Changes the elements of float32 tensors. */
    static UnaryOperator<Tensor> floats(Consumer<float[]> change) {
        return tensor -> {
            if (tensor.elementType() != ElementType.FLOAT32 || tensor.size() == 0) {
                return tensor;
            }
            float[] values = tensor.toFloatArray();
            change.accept(values);
            return Tensor.of(values).reshape(tensor.shape());
        };
    }

    @Override
    public SiteCard card() {
        return SOUND.card();
    }

    @Override
    public Executable prepare(Program program, PrepareOptions options) {
        return fault.apply(SOUND.prepare(program, options));
    }
}
