package dev.tensite.formats.onnx.spatial;

import dev.tensite.BadRequestException;
import dev.tensite.ElementType;
import dev.tensite.LimitExceededException;
import dev.tensite.Tensor;
import dev.tensite.TensorType;
import dev.tensite.core.graph.Shapes;
import dev.tensite.core.trace.HostFunction;
import dev.tensite.core.trace.Term;
import dev.tensite.formats.onnx.graph.Attributes;
import dev.tensite.formats.onnx.graph.Call;
import dev.tensite.formats.onnx.indexing.Axes;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Pools regions of interest into grids of bins. How many elements a bin reads depends on the region's coordinates, so
 * this runs on the host.
 */
final class Regions {
    private enum Mode {
        AVG,
        MAX
    }

    private enum Coordinates {
        HALF_PIXEL,
        OUTPUT_HALF_PIXEL
    }

    /** The most samples along one side of a region; a region that needs more lies far outside any image. */
    private static final int MAX_SAMPLES = 1 << 16;

    /**
     * One point along an axis, as a weighted sum of two elements.
     *
     * @param near the weight of {@code low}
     */
    private record Tap(int low, int high, double near, double far) {}

    /** Cuts the stretch between two coordinates into bins, and lists the points that each bin reads. */
    private interface Binning {
        Tap[][] bins(double from, double to, int count, int extent);
    }

    private Regions() {}

    static Term align(Call call) {
        Attributes attributes = call.attributes();
        Coordinates usual = call.opset() < 16 ? Coordinates.OUTPUT_HALF_PIXEL : Coordinates.HALF_PIXEL;
        boolean centred = attributes.choice("coordinate_transformation_mode", usual) == Coordinates.HALF_PIXEL;
        int ratio = attributes.integer("sampling_ratio", 0);
        Term images = Axes.ofRank(call.input(2), 1, "batch_indices");
        Term boxes = Axes.ofShape(call.input(1), "rois", images.size(), 4).widened();
        boxes = boxes.mul(attributes.real("spatial_scale", 1)).sub(centred ? 0.5 : 0);
        int[] grid = {attributes.integer("output_height", 1), attributes.integer("output_width", 1)};
        Binning binning = (from, to, count, extent) ->
                sampled(from, centred ? to - from : Math.max(to - from, 1), count, ratio, extent);
        return pool(call.input(0), images, boxes, grid, binning, attributes.choice("mode", Mode.AVG));
    }

    static Term maxPool(Call call) {
        Term rois = Axes.ofRank(call.input(1), 2, "rois").widened();
        Axes.ofShape(rois, "rois", rois.extent(0), 5);
        Term boxes = rois.slice(1, 1, 5).mul(call.attributes().real("spatial_scale", 1));
        int[] grid = call.attributes().integers("pooled_shape", 2, 0);
        return pool(call.input(0), Axes.at(rois, 1, 0), boxes, grid, Regions::whole, Mode.MAX);
    }

    /** Evenly spaced points in each bin, interpolated linearly; those over one element outside count as zero. */
    private static Tap[][] sampled(double start, double length, int count, int ratio, int extent) {
        int samples = Math.max(ratio > 0 ? ratio : (int) Math.ceil((float) length / count), 0);
        if ((long) samples * count > MAX_SAMPLES) {
            throw new LimitExceededException("a region needs more than " + MAX_SAMPLES + " samples along one side");
        }
        Tap[][] bins = new Tap[count][samples];
        for (int bin = 0; bin < count; bin++) {
            for (int sample = 0; sample < samples; sample++) {
                double position = start + (bin + (sample + 0.5) / samples) * length / count;
                double clamped = Math.clamp(position, 0, extent - 1);
                int low = (int) clamped;
                bins[bin][sample] = position < -1 || position > extent
                        ? new Tap(0, 0, 0, 0)
                        : new Tap(low, Math.min(low + 1, extent - 1), 1 - (clamped - low), clamped - low);
            }
        }
        return bins;
    }

    /** Every element that a bin touches, after rounding the region to whole elements. */
    private static Tap[][] whole(double from, double to, int count, int extent) {
        double start = roundAway(from);
        float size = (float) Math.max(roundAway(to) - start + 1, 1) / count;
        Tap[][] bins = new Tap[count][];
        for (int bin = 0; bin < count; bin++) {
            int first = (int) Math.clamp(start + Math.floor(bin * size), 0, extent);
            int end = (int) Math.clamp(start + Math.ceil((bin + 1) * size), 0, extent);
            bins[bin] = IntStream.range(first, end)
                    .mapToObj(element -> new Tap(element, element, 1, 1))
                    .toArray(Tap[]::new);
        }
        return bins;
    }

    private static double roundAway(double value) {
        return Math.copySign(Math.floor(Math.abs(value) + 0.5), value);
    }

    private static Term pool(Term x, Term images, Term boxes, int[] grid, Binning binning, Mode mode) {
        int[] input = Axes.ofRank(x, 4, "the input").shape();
        if (Math.min(grid[0], grid[1]) < 1
                || Math.max(grid[0], grid[1]) > MAX_SAMPLES
                || input[2] == 0
                || input[3] == 0) {
            throw new BadRequestException("regions of " + x + " cannot be pooled into " + Shapes.text(grid) + " bins");
        }
        TensorType result = TensorType.of(ElementType.FLOAT64, images.size(), input[1], grid[0], grid[1]);
        ElementType type = x.elementType();
        HostFunction pooling = (host, arguments) -> {
            // Each array also exists as a tensor for a moment.
            host.checkMemory(2 * (result.byteSize() + arguments.get(0).type().size() * Double.BYTES));
            double[] elements = arguments.get(0).cast(ElementType.FLOAT64).toDoubleArray();
            long[] imageOf = arguments.get(1).toLongArray();
            double[] corners = arguments.get(2).cast(ElementType.FLOAT64).toDoubleArray();
            double[] pooled = new double[(int) result.size()];
            int next = 0;
            for (int region = 0; region < imageOf.length; region++) {
                Tap[][] rows = binning.bins(corners[4 * region + 1], corners[4 * region + 3], grid[0], input[2]);
                Tap[][] columns = binning.bins(corners[4 * region], corners[4 * region + 2], grid[1], input[3]);
                for (int channel = 0; channel < input[1]; channel++) {
                    int offset = ((int) imageOf[region] * input[1] + channel) * input[2] * input[3];
                    Plane plane = new Plane(elements, offset, input[3]);
                    for (Tap[] row : rows) {
                        host.checkpoint();
                        for (Tap[] column : columns) {
                            pooled[next++] = plane.pool(row, column, mode);
                        }
                    }
                }
            }
            return List.of(Tensor.of(pooled, result.shape()).cast(type));
        };
        return x.trace()
                .host(List.of(x, Axes.within(images, input[0]), boxes), pooling)
                .getFirst();
    }

    /** One channel of one image. */
    private static final class Plane {
        private final double[] elements;
        private final int offset;
        private final int width;

        Plane(double[] elements, int offset, int width) {
            this.elements = elements;
            this.offset = offset;
            this.width = width;
        }

        /** As in ONNX's reference, the maximum is over the weighted corners of the points, not over their sums. */
        double pool(Tap[] rows, Tap[] columns, Mode mode) {
            if (rows.length == 0 || columns.length == 0) {
                return 0;
            }
            double result = mode == Mode.MAX ? Double.NEGATIVE_INFINITY : 0;
            for (Tap row : rows) {
                int upper = offset + row.low() * width;
                int lower = offset + row.high() * width;
                for (Tap column : columns) {
                    double a = elements[upper + column.low()] * row.near() * column.near();
                    double b = elements[upper + column.high()] * row.near() * column.far();
                    double c = elements[lower + column.low()] * row.far() * column.near();
                    double d = elements[lower + column.high()] * row.far() * column.far();
                    result = mode == Mode.MAX
                            ? Math.max(result, Math.max(Math.max(a, b), Math.max(c, d)))
                            : result + a + b + c + d;
                }
            }
            return mode == Mode.MAX ? result : result / rows.length / columns.length;
        }
    }
}
