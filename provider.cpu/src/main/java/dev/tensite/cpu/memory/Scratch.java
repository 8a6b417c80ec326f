package dev.tensite.cpu.memory;

import dev.tensite.cpu.kernel.Arguments;
import dev.tensite.cpu.kernel.Block;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.Map;
import java.util.Objects;

/** The small buffers of one thread in one call. They grow to what the commands ask for, which is about a core's cache. */
public final class Scratch {
    /** Purposes that can be needed at the same time. */
    public enum Use {
        /** The intermediate results of an elementwise pipeline. */
        REGISTERS,
        /** Results on their way to an epilogue. */
        TILE,
        /** The operands of a product, in the form that its tiles read. */
        LEFT,
        RIGHT,
        /** What lies between two stages of one command. */
        BETWEEN
    }

    private static final class Buffers {
        float[] floats = new float[0];
        long[] longs = new long[0];
        int[] ints = new int[0];
    }

    private static final int ARGUMENT_SETS = 16;

    public final Codec codec = new Codec();

    /** For the kernels of a command itself. */
    public final Arguments arguments = new Arguments();

    /** For the kernels that get a command's operands ready. */
    public final Arguments loading = new Arguments();

    /** Where a command leaves results for its epilogue. */
    public final Block tile = new Block();

    /** Takes what was read only to bring it into the cache, so that the compiler keeps those reads. */
    public int fetched;

    private final Arguments[] steps = new Arguments[ARGUMENT_SETS];
    private final Map<Use, Buffers> buffers = new EnumMap<>(Use.class);
    private float[] zeros = new float[0];
    private Block[] blocks = new Block[0];

    private long bytes;
    private long leftJob = -1;
    private int leftBand;

    Scratch() {
        for (Use use : Use.values()) {
            buffers.put(use, new Buffers());
        }
        Arrays.setAll(steps, _ -> new Arguments());
    }

    /** An array of at least this size, with stale content. */
    public float[] floats(Use use, int size) {
        Buffers own = buffersFor(use);
        if (own.floats.length - Block.SLACK < size) {
            bytes -= 4L * own.floats.length;
            own.floats = new float[roomFor(size)];
            bytes += 4L * own.floats.length;
        }
        return own.floats;
    }

    public long[] longs(Use use, int size) {
        Buffers own = buffersFor(use);
        if (own.longs.length - Block.SLACK < size) {
            bytes -= 8L * own.longs.length;
            own.longs = new long[roomFor(size)];
            bytes += 8L * own.longs.length;
        }
        return own.longs;
    }

    public int[] ints(Use use, int size) {
        Buffers own = buffersFor(use);
        if (own.ints.length < size) {
            bytes -= 4L * own.ints.length;
            own.ints = new int[roomFor(size)];
            bytes += 4L * own.ints.length;
        }
        return own.ints;
    }

    private Buffers buffersFor(Use use) {
        return Objects.requireNonNull(buffers.get(use));
    }

    /** Whether the last task of this thread in the same job asked for the same band, which the caller loads if not. */
    public boolean holdsLeft(Frame frame, int band) {
        boolean held = leftJob == frame.jobs() && leftBand == band;
        leftJob = frame.jobs();
        leftBand = band;
        return held;
    }

    /** At least this many zeros, to be read only. */
    public float[] zeros(int size) {
        if (zeros.length < size + Block.SLACK) {
            zeros = new float[roomFor(size)];
        }
        return zeros;
    }

    /** Arguments for a step of a pipeline. With its own set, a step rarely has to store another array in it. */
    public Arguments step(int index) {
        return steps[index % ARGUMENT_SETS];
    }

    public Block[] blocks(int count) {
        if (blocks.length < count) {
            blocks = new Block[count + 8];
            Arrays.setAll(blocks, _ -> new Block());
        }
        return blocks;
    }

    private static int roomFor(int size) {
        return (int) Math.min(size + size / 4L + Block.SLACK, Integer.MAX_VALUE - 8);
    }

    long bytes() {
        return bytes + 4L * zeros.length;
    }

    /** Lets go of the arrays that kernels last worked on, which may be weights or an outgrown arena. */
    void forget() {
        arguments.clear();
        loading.clear();
        tile.clear();
        for (Arguments step : steps) {
            step.clear();
        }
        for (Block block : blocks) {
            block.clear();
        }
    }
}
