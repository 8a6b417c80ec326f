package dev.tensite.formats.onnx.indexing;

import dev.tensite.BadRequestException;
import dev.tensite.ElementType;
import dev.tensite.Tensor;
import dev.tensite.core.trace.HostFunction;
import dev.tensite.core.trace.Term;
import dev.tensite.formats.onnx.graph.Call;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.stream.LongStream;

/** Non-maximum suppression: keeps, for each image and class, the best boxes that overlap no better one too much. */
final class Suppression {
    private final HostFunction.Host host;
    private final int count;
    private final int classes;

    /** For each box its two least coordinates, then its two largest. */
    private final float[] corners;

    private final float[] scores;
    private final long most;
    private final float maxOverlap;
    private final float minScore;

    private Suppression(HostFunction.Host host, List<Tensor> arguments) {
        this.host = host;
        classes = arguments.get(1).type().extent(1);
        count = arguments.get(1).type().extent(2);
        corners = arguments.get(0).toFloatArray();
        scores = arguments.get(1).toFloatArray();
        most = arguments.get(2).toLongArray()[0];
        maxOverlap = arguments.get(3).toFloatArray()[0];
        minScore = arguments.get(4).toFloatArray()[0];
        if (!(maxOverlap >= 0 && maxOverlap <= 1)) {
            throw new BadRequestException("iou_threshold is " + maxOverlap + " but must lie between 0 and 1");
        }
    }

    static Term apply(Call call) {
        Term scores = Axes.ofRank(call.input(1), 3, "scores").cast(ElementType.FLOAT32);
        Term boxes = Axes.ofShape(call.input(0), "boxes", scores.extent(0), scores.extent(2), 4)
                .cast(ElementType.FLOAT32);
        Term first = boxes.slice(2, 0, 2);
        Term second = boxes.slice(2, 2, 4);
        List<Term> corners = call.attributes().flag("center_point_box", false)
                ? List.of(first.sub(second.div(2)), first.add(second.div(2)))
                : List.of(first.min(second), first.max(second));
        List<Term> arguments = List.of(
                call.trace().concat(2, corners),
                scores,
                setting(call, 2, ElementType.INT64, 0),
                setting(call, 3, ElementType.FLOAT32, 0),
                // No score is at most NaN, so that stands for no threshold.
                setting(call, 4, ElementType.FLOAT32, Double.NaN));
        return call.trace()
                .host(arguments, (host, values) -> List.of(new Suppression(host, values).select()))
                .getFirst();
    }

    private static Term setting(Call call, int input, ElementType type, double fallback) {
        return call.has(input) && call.input(input).size() > 0
                ? call.scalar(input).cast(type)
                : call.trace().scalar(type, fallback);
    }

    private Tensor select() {
        LongStream.Builder selected = LongStream.builder();
        long total = 0;
        for (int line = 0; line * count < scores.length; line++) {
            int[] kept = keep(line / classes * count, line * count);
            total += kept.length;
            host.checkMemory(3 * total * 3 * Long.BYTES);
            for (int box : kept) {
                selected.add(line / classes).add(line % classes).add(box);
            }
        }
        return Tensor.of(selected.build().toArray(), (int) total, 3);
    }

    private int[] keep(int firstBox, int firstScore) {
        host.checkpoint();
        Queue<Integer> best =
                new PriorityQueue<>(Comparator.comparingDouble((Integer box) -> 0.0 - scores[firstScore + box])
                        .thenComparingInt(box -> box));
        for (int box = 0; box < count; box++) {
            if (!(scores[firstScore + box] <= minScore) && !Float.isNaN(scores[firstScore + box])) {
                best.add(box);
            }
        }
        int[] kept = new int[Math.clamp(most, 0, best.size())];
        int found = 0;
        while (found < kept.length && !best.isEmpty()) {
            int box = best.remove();
            int other = 0;
            while (other < found && !overlaps(4 * (firstBox + box), 4 * (firstBox + kept[other]))) {
                other++;
            }
            if (other == found) {
                host.checkpoint();
                kept[found++] = box;
            }
        }
        return Arrays.copyOf(kept, found);
    }

    private boolean overlaps(int a, int b) {
        float shared = sharedLength(a, b) * sharedLength(a + 1, b + 1);
        return shared > 0 && shared / (area(a) + area(b) - shared) > maxOverlap;
    }

    private float sharedLength(int a, int b) {
        return Math.max(Math.min(corners[a + 2], corners[b + 2]) - Math.max(corners[a], corners[b]), 0);
    }

    private float area(int box) {
        return (corners[box + 2] - corners[box]) * (corners[box + 3] - corners[box + 1]);
    }
}
