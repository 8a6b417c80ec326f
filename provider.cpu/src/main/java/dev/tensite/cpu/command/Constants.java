package dev.tensite.cpu.command;

import dev.tensite.ElementType;
import dev.tensite.Tensor;
import dev.tensite.TensorMemory;
import dev.tensite.TensorType;
import dev.tensite.cpu.kernel.Block;
import dev.tensite.cpu.memory.Codec;
import dev.tensite.cpu.memory.Layout;
import dev.tensite.cpu.memory.Placed;
import dev.tensite.cpu.memory.Region;
import dev.tensite.cpu.memory.Weights;
import dev.tensite.program.Constant;
import dev.tensite.program.Program;
import dev.tensite.program.Scope;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Gets constants ready while one program is prepared. What is made of a weight is kept for its scope. */
public final class Constants {
    private enum Form {
        ELEMENTS,
        TENSOR
    }

    /** Makes a form of a weight from its elements, which it must not keep. */
    @FunctionalInterface
    public interface Packer<T> {
        T pack(float[] elements, Weights room);
    }

    private final Program program;
    private final Function<Scope, Weights> byScope;
    private final Weights unscoped = new Weights();
    private final Codec codec = new Codec();
    private float[] decoded = new float[0];

    /** About how many elements are still to be packed; negative until the first are. */
    private long unpacked = -1;

    public Constants(Program program, Function<Scope, Weights> byScope) {
        this.program = program;
        this.byScope = byScope;
    }

    private Weights weightsOf(Constant constant) {
        Optional<Scope> scope = constant.scope();
        return scope.isPresent() ? byScope.apply(scope.get()) : unscoped;
    }

    /** Gives the region of a constant its elements. */
    void load(Region region) {
        if (region.hasArray()) {
            return;
        }
        Constant constant = Objects.requireNonNull(region.constant());
        Weights weights = weightsOf(constant);
        region.share(weights.get(constant, Form.ELEMENTS, Region.class, () -> {
            int size = region.size();
            if (region.isWide()) {
                long[] longs = new long[size + Block.SLACK];
                read(constant, longs, 0);
                return Region.of(longs, size);
            }
            Region copy = weights.allocate(size);
            read(constant, copy.ownFloats(), copy.base());
            return copy;
        }));
    }

    private void read(Constant constant, Object target, int at) {
        TensorType type = constant.type();
        codec.read(TensorMemory.view(constant.tensor()), type.elementType(), 0, target, at, (int) type.size());
    }

    /** The constant as it came, for reading in place. */
    public Tensor tensor(Constant constant) {
        return weightsOf(constant).get(constant, Form.TENSOR, Tensor.class, constant::tensor);
    }

    /** The one element of a constant that is stored as floats, or NaN for any other value. */
    public float scalar(Placed value) {
        Region region = value.region();
        if (region.isWide() || region.size() != 1 || (region.constant() == null && !region.hasArray())) {
            return Float.NaN;
        }
        load(region);
        return region.ownFloats()[region.base()];
    }

    /** A scalar that is no part of the program. */
    public static Placed of(float value) {
        return row(value).with(Layout.rowMajor());
    }

    /** The same for several numbers. */
    public static Placed row(float... values) {
        Region region = Region.of(Arrays.copyOf(values, values.length + Block.SLACK), 0, values.length);
        return new Placed(region, ElementType.FLOAT32, Layout.rowMajor(values.length));
    }

    /**
     * Returns a packed form of a value that is a constant stored as floats, or null if it has to be packed on each call.
     *
     * @param format tells this form from others of the same elements
     */
    public <T> @Nullable T packed(Placed value, Object format, Class<T> type, Packer<T> packer) {
        Constant constant = value.region().constant();
        if (constant == null) {
            return null;
        }
        Weights weights = weightsOf(constant);
        int size = value.region().size();
        int part = value.size() == size ? 0 : value.size();
        return weights.getPart(constant, List.of(format, value.layout()), part, type, () -> {
            decoded = decoded.length < size ? new float[size] : decoded;
            read(constant, decoded, 0);
            unpacked = Math.max(0, (unpacked < 0 ? rightOperands() : unpacked) - value.size());
            weights.expect(unpacked);
            return packer.pack(decoded, weights);
        });
    }

    /** The elements of the constants that stand where a product or a convolution has its weights. */
    private long rightOperands() {
        return program.nodes().stream()
                .filter(node -> node.inputs().size() > 1)
                .map(node -> node.input(1))
                .filter(operand -> operand.constant().isPresent())
                .distinct()
                .mapToLong(operand -> operand.type().size())
                .sum();
    }
}
