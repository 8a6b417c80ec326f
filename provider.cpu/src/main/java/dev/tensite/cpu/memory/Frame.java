package dev.tensite.cpu.memory;

import dev.tensite.Tensor;
import dev.tensite.cpu.kernel.KernelSpec;
import dev.tensite.cpu.pool.Job;
import dev.tensite.cpu.pool.Team;
import dev.tensite.site.CallContext;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** All that one call works with: its arena, its threads and their scratch, its inputs and outputs. Reused. */
public final class Frame {
    private final Team<Frame> team;
    private final @Nullable Scratch[] scratches;
    private float[] floats = new float[0];
    private long[] longs = new long[0];
    private final List<float[]> attached = new ArrayList<>();
    private List<Tensor> inputs = List.of();
    private Tensor[] outputs = new Tensor[0];
    private CallContext context = CallContext.unobserved();
    private int maxThreads = 1;
    private long jobs;
    private @Nullable Object kept;

    /** How many releases of weights this frame has been cleared for. */
    int releases;

    Frame(Team<Frame> team) {
        this.team = team;
        scratches = new Scratch[team.seats()];
    }

    /** Starts a call that will leave its results in {@code results}. */
    public void begin(List<Tensor> arguments, Tensor[] results, CallContext call, int threads) {
        inputs = arguments;
        outputs = results;
        context = call;
        maxThreads = threads;
    }

    void end() {
        begin(List.of(), Frames.NO_TENSORS, CallContext.unobserved(), 1);
        if (!attached.isEmpty()) {
            attached.clear();
            forget();
        }
    }

    /** Holds an array of the caller's until the call ends. Slots are numbered in the order of attaching. */
    public void attach(float[] array) {
        attached.add(array);
    }

    /** Puts another array in a slot, which no other thread may be reading. */
    public void reattach(int slot, float[] array) {
        attached.set(slot, array);
    }

    float[] attached(int slot) {
        return attached.get(slot);
    }

    /** The mark of the program whose lasting values are in the arena, if any are. */
    public @Nullable Object keeps() {
        return kept;
    }

    public void keep(@Nullable Object mark) {
        kept = mark;
    }

    /** Makes the arena large enough. It grows in steps, since lengths tend to creep upwards. */
    void reserve(int floatCount, int longCount) {
        if (floats.length < floatCount) {
            int size = grown(floats.length, floatCount);
            floats = new float[0];
            kept = null;
            forget();
            floats = new float[size];
        }
        if (longs.length < longCount) {
            int size = grown(longs.length, longCount);
            longs = new long[0];
            kept = null;
            forget();
            longs = new long[size];
        }
    }

    private static int grown(int present, int needed) {
        return Math.max(needed, (int) Math.min(present + present / 4L, KernelSpec.Tile.LONGEST_ARRAY));
    }

    float[] floats() {
        return floats;
    }

    long[] longs() {
        return longs;
    }

    public Tensor input(int index) {
        return inputs.get(index);
    }

    public void output(int index, Tensor tensor) {
        outputs[index] = tensor;
    }

    public CallContext context() {
        return context;
    }

    public Scratch scratch(int seat) {
        Scratch scratch = scratches[seat];
        if (scratch == null) {
            scratch = new Scratch();
            scratches[seat] = scratch;
        }
        return scratch;
    }

    /** Runs tasks on the caller and whichever workers are free. */
    public void parallel(Job<Frame> job, int tasks) {
        jobs++;
        team.run(job, this, tasks, maxThreads);
    }

    long jobs() {
        return jobs;
    }

    int seats() {
        return team.seats();
    }

    long bytes() {
        long total = 4L * floats.length + 8L * longs.length;
        for (Scratch scratch : scratches) {
            total += scratch == null ? 0 : scratch.bytes();
        }
        return total;
    }

    void forget() {
        for (Scratch scratch : scratches) {
            if (scratch != null) {
                scratch.forget();
            }
        }
    }
}
