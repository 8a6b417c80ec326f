package dev.tensite;

import java.util.List;
import java.util.Map;
import org.osgi.annotation.versioning.ProviderType;

/**
 * A function from named tensors to named tensors. Any number of threads, virtual ones too, may run it at once.
 *
 * <p>A run throws {@link BadRequestException} for inputs that do not fit, and {@link CancelledException} when its
 * deadline passes or its thread is interrupted. Element types are never converted.
 */
@ProviderType
public interface Model extends AutoCloseable {
    String name();

    /** The inputs in order, those that may be left out included. */
    List<Port> inputs();

    List<Port> outputs();

    /** What the file says of itself, such as its producer. */
    Map<String, String> metadata();

    default Result run(Map<String, Tensor> inputs) {
        return run(inputs, RunOptions.defaults());
    }

    Result run(Map<String, Tensor> inputs, RunOptions options);

    /** Runs with inputs in the order of {@link #inputs()}. */
    Result run(Tensor... inputs);

    /**
     * Calls this model inside a {@link Formula}, so that both become one program. At least one input must be an
     * expression. From its first run on, the formula's model keeps these weights alive until it is closed itself.
     *
     * @return the outputs by name, in order
     */
    Map<String, Expr> call(Map<String, ? extends Operand> inputs);

    /** Refuses new calls, and frees the weights on every site once running calls have ended. Results stay valid. */
    @Override
    void close();
}
