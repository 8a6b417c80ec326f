package dev.tensite.cpu.command;

import dev.tensite.ElementType;
import dev.tensite.TensorType;
import dev.tensite.cpu.kernel.Block;
import dev.tensite.cpu.kernel.Geometry;
import dev.tensite.cpu.kernel.Kernels;
import dev.tensite.cpu.memory.ArenaSize;
import dev.tensite.cpu.memory.Axes;
import dev.tensite.cpu.memory.Codec;
import dev.tensite.cpu.memory.Frame;
import dev.tensite.cpu.memory.Layout;
import dev.tensite.cpu.memory.Lifetimes;
import dev.tensite.cpu.memory.Placed;
import dev.tensite.cpu.memory.Region;
import dev.tensite.program.Node;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Collects the commands of one program and the memory that they need. */
public final class Assembly {
    private static final float[] NOT_YET = new float[0];

    private final Kernels kernels;
    private final Constants constants;
    private final int threads;
    private final Lifetimes lifetimes = new Lifetimes();
    private final List<Script.Line> attaching = new ArrayList<>();
    private List<Script.Line> lines = new ArrayList<>();
    private Script prologue = new Script(List.of());
    private final Map<Object, Placed> derived = new HashMap<>();
    private @Nullable Node node;
    private int position;

    public Assembly(Kernels kernels, Constants constants, int threads) {
        this.kernels = kernels;
        this.constants = constants;
        this.threads = threads;
    }

    public Kernels kernels() {
        return kernels;
    }

    public Geometry geometry() {
        return kernels.geometry();
    }

    public Constants constants() {
        return constants;
    }

    /** How many threads a call is likely to get. It decides how work is cut, and never a result. */
    public int threads() {
        return threads;
    }

    /** Attributes the following commands to a node. */
    public void workFor(@Nullable Node current) {
        node = current;
    }

    /** Room for a value whose axes lie in memory in the given order. */
    public Placed allocate(ElementType type, int[] shape, int[] order) {
        int size = (int) TensorType.of(type, shape).size();
        return new Placed(Region.temporary(Codec.isWide(type), size), type, Layout.dense(shape, order));
    }

    public Placed allocate(ElementType type, int... shape) {
        return allocate(type, shape, Axes.natural(shape.length));
    }

    /** A value that several commands may want, such as a copy in another layout. The first to ask has it computed. */
    public Placed once(Object key, Supplier<Placed> maker) {
        Placed value = derived.get(key);
        if (value == null) {
            value = maker.get();
            derived.put(key, value);
        }
        return value;
    }

    /** Declares regions that the next command reads or writes. */
    public void use(Region... regions) {
        for (Region region : regions) {
            if (region.constant() != null) {
                constants.load(region);
            } else if (!region.hasArray()) {
                lifetimes.touch(region, position);
            }
        }
    }

    /** Appends a command that uses these regions, besides those just declared. */
    public void add(String name, Command command, Region... regions) {
        append(new Script.Line(command, name, node, false), regions);
    }

    /** Appends a command that stands in for a missing kernel. */
    public void addMiss(String name, Command command, Region... regions) {
        append(new Script.Line(command, name, node, true), regions);
    }

    private void append(Script.Line line, Region... regions) {
        use(regions);
        lines.add(line);
        position++;
    }

    /** Has each call attach an array to its frame before any command runs, and returns the slot. */
    public int attach(Function<Frame, float[]> array) {
        attaching.add(new Script.Line(frame -> frame.attach(array.apply(frame)), "attach", null, false));
        return attaching.size() - 1;
    }

    /** Gives a region that commands have written a new array in each call, in place of room in the arena. */
    public void moveOut(Region region) {
        Function<Frame, float[]> array = _ -> new float[region.size() + Block.SLACK];
        Script.Line first = lines.getFirst();
        if (lifetimes.isUsedFirst(region) || !(first.command() instanceof ParallelCommand command)) {
            region.moveOut(attach(array));
            return;
        }
        // The JVM clears a new array on one thread, which can take a tenth as long as a product on two.
        int slot = attach(_ -> NOT_YET);
        Command withChore = new WithChore(command, frame -> frame.reattach(slot, array.apply(frame)));
        lines.set(0, new Script.Line(withChore, first.name(), first.node(), first.miss()));
        region.moveOut(slot);
    }

    /** Returns the commands that {@code body} appends, for the next command to run repeatedly. */
    public Script repeated(Runnable body) {
        List<Script.Line> outer = lines;
        lines = new ArrayList<>();
        int start = ++position;
        // Regions change from trip to trip, and there may be no trip.
        derived.clear();
        body.run();
        derived.clear();
        lifetimes.repeat(start, position);
        Script script = new Script(lines);
        lines = outer;
        return script;
    }

    /**
     * Takes the commands that {@code body} appends, which come before all others and give the same results in every call.
     * Those stay in the arena, so a frame that runs this program twice in a row computes them once.
     */
    public void prologue(Runnable body) {
        body.run();
        prologue = new Script(lines);
        lines = new ArrayList<>();
        lifetimes.endPrologue(position);
    }

    /** Whether a region is written by the {@link #prologue}. */
    public boolean isKept(Region region) {
        return lifetimes.isOfPrologue(region);
    }

    /** All commands as one. */
    public Command script() {
        lines.addAll(0, attaching);
        Script rest = new Script(lines);
        Script first = prologue;
        // Not the script itself, or an idle frame would keep the weights of a closed model alive.
        Object mark = first.isEmpty() ? null : new Object();
        return frame -> {
            if (!Objects.equals(frame.keeps(), mark)) {
                frame.keep(null);
                first.run(frame);
                frame.keep(mark);
            }
            rest.run(frame);
        };
    }

    /** Gives every region its place. To be called once, after the last command. */
    public ArenaSize placeRegions() {
        return lifetimes.place();
    }
}
