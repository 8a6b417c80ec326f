package dev.tensite.cpu.window;

import dev.tensite.TensorType;
import dev.tensite.cpu.command.Assembly;
import dev.tensite.cpu.memory.Axes;
import dev.tensite.cpu.memory.Layout;
import dev.tensite.cpu.memory.Placed;
import dev.tensite.cpu.memory.Region;
import dev.tensite.cpu.pipeline.Destination;
import dev.tensite.cpu.pipeline.Ending;
import dev.tensite.cpu.pipeline.Epilogue;
import dev.tensite.cpu.pipeline.Pipelines;
import dev.tensite.cpu.pipeline.Typed;
import dev.tensite.cpu.product.Left;
import dev.tensite.cpu.product.PanelShape;
import dev.tensite.cpu.product.Panels;
import dev.tensite.cpu.product.Product;
import dev.tensite.cpu.product.StridedRows;
import dev.tensite.program.Conv;
import dev.tensite.program.Window;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Chooses how to compute one convolution, and appends its commands. */
public final class Convolutions {
    private enum Format {
        FILTERS,
        DEPTHWISE
    }

    private static final int CHANNELS = 1;

    private final Assembly assembly;
    private final Conv conv;
    private final Placed weights;
    private final Placed target;
    private final Ending ending;
    private final int[] channelsLast;

    private Convolutions(Assembly assembly, Conv conv, Placed weights, Placed target, Typed result) {
        this.assembly = assembly;
        this.conv = conv;
        this.weights = weights;
        this.target = target;
        channelsLast = Axes.withLast(target.rank(), CHANNELS);
        ending = Ending.withBias(result.expression(), target.shape(), CHANNELS);
    }

    /** New room for the result of a convolution. */
    public static Placed roomFor(Assembly assembly, TensorType result) {
        return assembly.allocate(result.elementType(), result.shape(), Axes.withLast(result.rank(), CHANNELS));
    }

    public static boolean accepts(Conv conv, Placed input) {
        return input.type().isFloat() && !input.region().isWide() && Slide.isModest(conv.window(), input.layout());
    }

    /** A convolution of floats into some or all of the channels of such {@linkplain #roomFor room}. */
    public static Placed append(
            Assembly assembly, Conv conv, Placed input, Placed weights, Placed target, Epilogue epilogue) {
        Convolutions lowering = new Convolutions(assembly, conv, weights, target, epilogue.onFloats(input.type()));
        if (lowering.isChannelwise(input)) {
            lowering.depthwise(input);
        } else if (!lowering.winograd(input) && !lowering.direct(input)) {
            lowering.product(Pipelines.unitAlong(assembly, input, CHANNELS));
        }
        return lowering.target;
    }

    /** Whether each filter reads one channel, or the few that lie in the lanes of its own group. */
    private boolean isChannelwise(Placed input) {
        int group = weights.extent(CHANNELS);
        boolean square = target.extent(CHANNELS) == input.extent(CHANNELS);
        Slide across =
                Slide.of(Layout.dense(input.shape(), channelsLast), input.rank() - 1, conv.window(), input.rank() - 3);
        return conv.groups() > 1
                && (group == 1
                        || (square
                                && weights.region().constant() != null
                                && input.layout().stride(-1) > 0
                                && ChannelWindow.hasFilter(across, group)));
    }

    /** Returns false, having appended nothing, unless a {@link Direct} convolution suits. */
    private boolean direct(Placed operand) {
        if (operand.rank() > 4 || weights.region().constant() == null) {
            return false;
        }
        // A product reads rows of whole terms in place, and is as fast if it can also write its results there.
        boolean pointwise = pointwiseStarts(operand.layout()) != null;
        int channels = weights.extent(CHANNELS);
        if (pointwise
                && isWholeVectors(weights.extent(0) / conv.groups())
                && assembly.geometry().padTerms(channels) == channels) {
            return false;
        }
        if (!Direct.suits(down(operand), across(operand), weights, conv.groups())) {
            return false;
        }
        Placed input = Ring.takesPlanes(across(operand)) ? operand : Pipelines.unitAlong(assembly, operand, CHANNELS);
        Ring ring = Ring.of(assembly.kernels(), input, across(input), channels);
        DirectFilters filters = DirectFilters.of(assembly, weights, conv.groups(), ring);
        Destination destination = clamping(filters.filters(), input.region(), filters.region());
        assembly.add("direct conv", new Direct(assembly, ring, down(input), filters, destination));
        return true;
    }

    /** For a command that clamps its results, and whose last vector of some columns moves back to be whole. */
    private Destination clamping(int columns, Region... read) {
        boolean exact = columns >= assembly.geometry().lanes();
        return new Destination(assembly, ending.withBounds(assembly.constants()), target, channelsLast, exact, read);
    }

    /** Whether the window is a single tap that visits every position of an image, and those are evenly spaced. */
    private boolean isFlat(Placed input) {
        return input.rank() == 4
                && pointwiseStarts(input.layout()) != null
                && input.size() / input.extent(CHANNELS) == target.size() / target.extent(CHANNELS)
                && input.layout().select(2, 3).merged().rank() == 1;
    }

    /** How the window moves over the lines of an input with one or two axes besides batch and channels. */
    private Slide down(Placed input) {
        return input.rank() == 3 || isFlat(input) ? Slide.NONE : Slide.of(input.layout(), 2, conv.window(), 0);
    }

    private Slide across(Placed input) {
        if (isFlat(input)) {
            return Slide.across(input.layout().select(2, 3).merged(), 0);
        }
        return Slide.of(input.layout(), input.rank() - 1, conv.window(), input.rank() - 3);
    }

    private Lines lines(Placed input) {
        List<Slide> slides = new ArrayList<>();
        slides.add(Slide.across(input.layout(), 0));
        for (int axis = 2; axis < input.rank(); axis++) {
            slides.add(Slide.of(input.layout(), axis, conv.window(), axis - 2));
        }
        return new Lines(slides);
    }

    /** Returns false, having appended nothing, unless the shorter way suits this convolution. */
    private boolean winograd(Placed operand) {
        WinogradFilters filters =
                Winograd.suits(conv, operand, target) ? WinogradFilters.of(assembly, weights, conv.groups()) : null;
        if (filters == null) {
            return false;
        }
        Placed input = Pipelines.unitAlong(assembly, operand, CHANNELS);
        Destination destination =
                new Destination(assembly, ending, target, channelsLast, false, input.region(), filters.region());
        WinogradInput patches = new WinogradInput(assembly.kernels(), input, down(input), across(input));
        assembly.add("winograd conv", new Winograd(assembly, patches, filters, destination));
        return true;
    }

    private void product(Placed input) {
        int positions = target.size() / target.extent(CHANNELS);
        Layout starts = pointwiseStarts(input.layout());
        Panels filters = filters();
        Left left = starts != null
                ? new StridedRows(assembly.kernels(), input.region(), starts, positions, filters.shape())
                : new Patches(assembly.kernels(), input, lines(input), weights.extent(CHANNELS));
        Product.Batches groups = new Product.Batches(conv.groups(), positions, true);
        Destination destination = new Destination(
                assembly,
                ending.withAddend(target, channelsLast).withBounds(assembly.constants()),
                target,
                channelsLast,
                isWholeVectors(filters.shape().columns()),
                input.region(),
                filters.region());
        Product product = new Product(assembly, left, filters, groups, false, destination);
        assembly.add(starts != null ? "pointwise conv" : "conv", product);
    }

    private boolean isWholeVectors(int columns) {
        return columns % assembly.geometry().lanes() == 0;
    }

    /** For a window of one tap without padding, where the channels of each group and position start; else null. */
    private @Nullable Layout pointwiseStarts(Layout input) {
        Window window = conv.window();
        int[] extents = target.shape();
        int[] strides = new int[extents.length];
        extents[1] = extents[0];
        strides[1] = input.stride(0);
        extents[0] = conv.groups();
        strides[0] = weights.extent(CHANNELS);
        for (int i = 0; i < window.size().size(); i++) {
            if (window.size().get(i) != 1
                    || window.padBefore().get(i) != 0
                    || window.padAfter().get(i) != 0) {
                return null;
            }
            strides[i + 2] = input.stride(i + 2) * window.strides().get(i);
        }
        return new Layout(extents, strides, input.offset()).merged();
    }

    /** For each group, a matrix with a row for each tap and channel and a column for each filter. */
    private Panels filters() {
        int groups = conv.groups();
        int columns = weights.extent(0) / groups;
        PanelShape shape = new PanelShape(assembly.geometry(), weights.size() / weights.extent(0), columns);
        Layout byFilter = weights.layout().select(channelsLast);
        Object format = List.of(Format.FILTERS, groups);
        Region packed = assembly.constants().packed(weights, format, Region.class, (elements, room) -> {
            Region region = room.allocate(Panels.totalSize(shape, groups));
            int[] terms = new int[shape.depth()];
            Arrays.setAll(terms, byFilter::offsetOf);
            int filterStride = byFilter.stride(0);
            for (int group = 0; group < groups; group++) {
                int first = group * columns * filterStride;
                shape.pack(
                        (term, filter) -> elements[first + filter * filterStride + terms[term]],
                        region.ownFloats(),
                        region.base() + group * shape.size());
            }
            return region;
        });
        if (packed != null) {
            return new Panels(packed, shape, groups);
        }
        Placed dense = Pipelines.rearrange(assembly, weights, channelsLast);
        return Panels.of(
                assembly,
                dense.with(Layout.rowMajor(groups, columns, shape.depth()).select(0, 2, 1)),
                target.size() / columns);
    }

    private void depthwise(Placed operand) {
        int channels = target.extent(CHANNELS);
        int group = weights.extent(CHANNELS);
        Placed input = channels == operand.extent(CHANNELS)
                ? Pipelines.unitAlong(assembly, operand, CHANNELS)
                : repeatChannels(operand, channels / conv.groups());
        int[] filtersLast = Axes.withLast(Axes.withLast(weights.rank(), CHANNELS), 0);
        Layout byTap = weights.layout().select(filtersLast);
        Region rows = assembly.constants().packed(weights, Format.DEPTHWISE, Region.class, (elements, room) -> {
            Region region = room.allocate(byTap.size());
            for (int i = 0; i < region.size(); i++) {
                int filter = i % channels;
                int row = (i / channels) ^ (filter % group);
                region.ownFloats()[region.base() + i] = elements[byTap.offsetOf(row * channels + filter)];
            }
            return region;
        });
        if (rows == null) {
            rows = Pipelines.rearrange(assembly, weights, filtersLast).region();
        }
        Destination destination = clamping(channels, input.region(), rows);
        assembly.add(
                "depthwise conv", ChannelWindow.convolving(assembly, input, lines(input), group, rows, destination));
    }

    /** A copy in which each channel stands once for every filter that reads it. */
    private Placed repeatChannels(Placed input, int times) {
        int[] shape = input.shape();
        shape[CHANNELS] *= times;
        Placed repeated = assembly.allocate(input.type(), shape, channelsLast);
        int[] strides = new int[shape.length];
        Arrays.setAll(strides, axis -> repeated.layout().stride(axis) * (axis == CHANNELS ? times : 1));
        for (int copy = 0; copy < times; copy++) {
            Pipelines.copy(assembly, input, repeated.with(new Layout(input.shape(), strides, copy)));
        }
        return repeated;
    }
}
