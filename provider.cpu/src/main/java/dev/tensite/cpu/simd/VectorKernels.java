package dev.tensite.cpu.simd;

import dev.tensite.cpu.kernel.Kernel;
import dev.tensite.cpu.kernel.KernelSpec;
import dev.tensite.cpu.kernel.VectorSource;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.VectorMask;
import jdk.incubator.vector.VectorShape;
import jdk.incubator.vector.VectorShuffle;
import jdk.incubator.vector.VectorSpecies;

/** Makes the vector version of each kernel. */
public final class VectorKernels implements VectorSource {
    /** Tests set this property to check widths that the processor does not have. */
    private static final int BITS = Integer.getInteger(
            "dev.tensite.cpu.simd.bits", Math.min(FloatVector.SPECIES_PREFERRED.vectorBitSize(), 512));

    static final VectorSpecies<Float> SPECIES = VectorSpecies.of(float.class, VectorShape.forBitSize(BITS));
    static final Class<?> FLOATS = SPECIES.vectorType();
    static final Class<?> INTS = SPECIES.withLanes(int.class).vectorType();

    public VectorKernels() {
        // Loading one more kind of vector discards compiled code that assumed there was none, so load all of them now.
        FloatVector zero = FloatVector.zero(SPECIES);
        var _ = zero.blend(zero, zero.eq(zero)).reinterpretAsInts();
    }

    /** A constant of {@link Lanes#exchanged}. */
    static VectorShuffle<Float> exchange(int bits) {
        return SPECIES.shuffleFromOp(lane -> lane ^ bits);
    }

    /** A constant of {@link Lanes#unlessBit}. */
    static VectorMask<Float> having(int bit) {
        boolean[] set = new boolean[SPECIES.length()];
        for (int lane = 0; lane < set.length; lane++) {
            set[lane] = (lane & bit) != 0;
        }
        return VectorMask.fromArray(SPECIES, set, 0);
    }

    @Override
    public int lanes() {
        return SPECIES.length();
    }

    @Override
    public Kernel create(KernelSpec spec) {
        return switch (spec) {
            case KernelSpec.Mapping mapping ->
                Inliner.kernel(VectorMapping.class, mapping, VectorMath.of(mapping.op()));
            case KernelSpec.Quantise _ -> Inliner.kernel(VectorQuantise.class, spec);
            case KernelSpec.Fill _ -> StripWriter.fill();
            case KernelSpec.Transpose _ -> TransposeWriter.kernel();
            case KernelSpec.Blend _ -> TapsWriter.blend();
            case KernelSpec.Strip strip -> StripWriter.kernel(strip);
            case KernelSpec.Tile tile -> TileWriter.kernel(tile);
            case KernelSpec.Direct direct -> DirectWriter.kernel(direct);
            case KernelSpec.Filter filter -> FilterWriter.kernel(filter);
            case KernelSpec.Spread _ -> WinogradWriter.spread();
            case KernelSpec.Collect _ -> WinogradWriter.collect();
            case KernelSpec.Taps taps -> TapsWriter.kernel(taps);
            case KernelSpec.RowFold fold -> Inliner.kernel(VectorRowFold.class, fold.op());
            case KernelSpec.Peak _ -> Inliner.kernel(VectorPeak.class, spec);
            case KernelSpec.RowSoftmax _ -> Inliner.kernel(VectorSoftmax.class, spec);
            case KernelSpec.RowScale _ -> Inliner.kernel(VectorRowScale.class, spec);
            case KernelSpec.RowNorm _ -> Inliner.kernel(VectorRowNorm.class, spec);
        };
    }
}
