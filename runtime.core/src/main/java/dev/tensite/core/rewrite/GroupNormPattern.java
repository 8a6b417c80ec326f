package dev.tensite.core.rewrite;

import dev.tensite.TensorType;
import dev.tensite.core.composite.LayerNorm;
import dev.tensite.core.composite.SquaredDeviation;
import dev.tensite.core.graph.Shapes;
import dev.tensite.core.graph.Uses;
import dev.tensite.core.trace.Term;
import dev.tensite.program.Concat;
import dev.tensite.program.Conv;
import dev.tensite.program.Elementwise;
import dev.tensite.program.Elementwise.Binary;
import dev.tensite.program.Fold;
import dev.tensite.program.Node;
import dev.tensite.program.Operation;
import dev.tensite.program.Program;
import dev.tensite.program.Reshape;
import dev.tensite.program.Value;
import dev.tensite.program.WindowReduce;
import java.util.Arrays;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/**
 * Instance and group normalisation are layer norms of an image whose groups are reshaped into rows. A site that keeps the
 * channels of a convolution's results together would have to transpose those twice. This takes the statistics channel by
 * channel instead, and applies them to the image as it lies.
 */
final class GroupNormPattern {
    /** With fewer channels, too little of a vector is used. */
    private static final int FEWEST_CHANNELS = 8;

    private GroupNormPattern() {}

    static void find(Program program, Uses uses, Edits edits) {
        BitSet convolved = new BitSet();
        for (Node node : program.nodes()) {
            Operation operation = node.operation();
            boolean keepsOrder = operation instanceof Elementwise
                    || operation instanceof WindowReduce
                    || operation instanceof Concat;
            if (operation instanceof Conv || (keepsOrder && !convolved.isEmpty() && readsAny(node, convolved))) {
                convolved.set(node.output().id());
            } else if (operation instanceof LayerNorm norm && !convolved.isEmpty()) {
                Value image = node.input(0)
                        .producer()
                        .filter(source -> source.operation() instanceof Reshape)
                        .orElse(node)
                        .input(0);
                Node last = convolved.get(image.id()) ? replace(node, norm, image, uses, edits) : null;
                if (last != null) {
                    convolved.set(last.output().id());
                }
            }
        }
    }

    private static boolean readsAny(Node node, BitSet values) {
        return node.inputs().stream().anyMatch(operand -> values.get(operand.id()));
    }

    /** Returns the node that gives the normalised image, or null if this is another kind of norm. */
    private static @Nullable Node replace(Node node, LayerNorm norm, Value image, Uses uses, Edits edits) {
        TensorType rows = node.output().type();
        if (!isBare(node, norm) || !areGroupsOf(rows, image.type())) {
            return null;
        }
        Node scaling = groupStep(node, Binary.MUL, uses);
        Node scaled = scaling == null ? node : scaling;
        Node shifting = groupStep(scaled, Binary.ADD, uses);
        Node shifted = shifting == null ? scaled : shifting;
        Node last = rows.equals(image.type()) ? shifted : reshapeTo(image.type(), shifted, uses);
        if (last != null) {
            edits.replace(last, terms -> {
                Groups groups = new Groups(terms.of(image), rows.extent(1));
                Term gain = scaling == null ? groups.image.scalar(1) : terms.of(scaling.input(1));
                Term result = groups.normalised(norm.epsilon(), gain);
                return shifting == null ? result : result.add(groups.perChannel(terms.of(shifting.input(1))));
            });
        }
        return last;
    }

    private static boolean isBare(Node node, LayerNorm norm) {
        return norm.centred()
                && Match.isFloat32(node)
                && AffineFolding.isFilledWith(node.input(1), 1)
                && AffineFolding.isFilledWith(node.input(2), 0);
    }

    private static boolean areGroupsOf(TensorType rows, TensorType image) {
        return rows.rank() == 3
                && rows.extent(0) == image.extent(0)
                && image.extent(1) >= FEWEST_CHANNELS
                && image.extent(1) % rows.extent(1) == 0;
    }

    /** The only reader of some rows, if it combines each with one number. */
    private static @Nullable Node groupStep(Node rows, Binary operation, Uses uses) {
        Node reader = uses.onlyReader(rows.output());
        if (reader == null || reader.operation() != operation || Match.same(reader.input(1), rows.output())) {
            return null;
        }
        TensorType type = rows.output().type();
        TensorType perGroup = TensorType.of(type.elementType(), type.extent(0), type.extent(1), 1);
        return Shapes.fitsInto(reader.input(1).type(), perGroup) ? reader : null;
    }

    private static @Nullable Node reshapeTo(TensorType image, Node rows, Uses uses) {
        Node reader = uses.onlyReader(rows.output());
        return reader != null
                        && reader.operation() instanceof Reshape
                        && reader.output().type().equals(image)
                ? reader
                : null;
    }

    /** An image whose channels are in groups. A number for each group has the shape {@code [N, groups, 1]}. */
    private record Groups(Term image, int count) {
        Term normalised(double epsilon, Term gain) {
            Term lines = image.reshape(image.extent(0), image.extent(1), -1);
            Term centres = perChannel(mean(lines.reduce(Fold.SUM, 2)));
            Term squares = image.trace().apply(new SquaredDeviation(), lines, centres.reshape(image.extent(0), -1, 1));
            return image.sub(centres)
                    .mul(perChannel(gain.div(mean(squares).add(epsilon).sqrt())));
        }

        /** From a sum for each channel. */
        private Term mean(Term sums) {
            int elements = image.size() / image.extent(0) / count;
            return sums.reshape(image.extent(0), count, -1).reduce(Fold.SUM, 2).div(elements);
        }

        Term perChannel(Term perGroup) {
            int[] shape = image.shape();
            Arrays.fill(shape, 2, shape.length, 1);
            return perGroup.broadcastTo(shape[0], count, shape[1] / count).reshape(shape);
        }
    }
}
