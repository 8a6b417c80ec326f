package dev.tensite.formats.onnx.control;

import dev.tensite.BadRequestException;
import dev.tensite.Tensor;
import dev.tensite.core.graph.Shapes;
import dev.tensite.core.trace.Term;
import dev.tensite.core.trace.Trace;
import dev.tensite.formats.onnx.file.ModelLimits;
import dev.tensite.formats.onnx.graph.Call;
import dev.tensite.formats.onnx.graph.Datum;
import dev.tensite.formats.onnx.graph.OperatorTable;
import dev.tensite.formats.onnx.graph.Subgraph;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Sequences and optionals. They live inside a model only, and are taken apart while it is traced. */
public final class Sequences {
    private Sequences() {}

    public static void addTo(OperatorTable table) {
        table.add("ConcatFromSequence", 11, Sequences::concat);
        table.addGeneral("Optional", 15, call -> List.of(call.datum(0)));
        table.addGeneral("OptionalGetElement", 15, Sequences::content);
        table.add("OptionalHasElement", 15, call -> call.trace().constant(Tensor.scalar(call.has(0))));
        table.add("SequenceAt", 11, call -> elements(call).get(position(call, false)));
        table.addGeneral("SequenceConstruct", 11, call -> sequence(call.inputs()));
        table.addGeneral("SequenceEmpty", 11, _ -> sequence(List.of())).typeAttributes("dtype");
        table.addGeneral("SequenceErase", 11, Sequences::erase);
        table.addGeneral("SequenceInsert", 11, Sequences::insert);
        table.add(
                "SequenceLength",
                11,
                call -> call.trace()
                        .constant(Tensor.scalar((long) elements(call).size())));
        table.addGeneral("SequenceMap", 17, Sequences::map);
        table.addGeneral("SplitToSequence", 11, Sequences::splitToSequence);
    }

    /** Cuts an axis into consecutive parts. */
    public static List<Term> split(Term x, int axis, int[] sizes) {
        if (Arrays.stream(sizes).asLongStream().sum() != x.extent(axis)) {
            throw new BadRequestException(
                    "sizes " + Shapes.text(sizes) + " do not add up to axis " + axis + " of " + x);
        }
        List<Term> parts = new ArrayList<>();
        int start = 0;
        for (int size : sizes) {
            parts.add(x.slice(axis, start, start + size));
            start += size;
        }
        return parts;
    }

    /** Joins tensors of one shape along a new axis. */
    static Term stack(Trace trace, int axis, List<Term> elements) {
        return trace.concat(
                axis, elements.stream().map(term -> term.unsqueeze(axis)).toList());
    }

    private static List<Term> elements(Call call) {
        return call.datum(0).asSequence();
    }

    private static List<Datum> sequence(List<Term> elements) {
        return List.of(new Datum.Sequence(elements));
    }

    /** The position that is an operator's last input, or without one the end. A gap may also follow the last element. */
    private static int position(Call call, boolean ofGap) {
        int size = elements(call).size();
        int last = ofGap ? size : size - 1;
        int input = ofGap ? 2 : 1;
        long position = call.has(input) ? call.longValue(input) : last;
        if (position < -size || position > last) {
            throw new BadRequestException("position " + position + " is outside a sequence of " + size + " tensors");
        }
        return (int) (position < 0 ? position + size : position);
    }

    private static Term concat(Call call) {
        int axis = call.attributes().integer("axis");
        return call.attributes().flag("new_axis", false)
                ? stack(call.trace(), axis, elements(call))
                : call.trace().concat(axis, elements(call));
    }

    private static List<Datum> content(Call call) {
        if (!call.has(0)) {
            throw new BadRequestException("the optional is empty");
        }
        return List.of(call.datum(0));
    }

    private static List<Datum> erase(Call call) {
        List<Term> elements = new ArrayList<>(elements(call));
        elements.remove(position(call, false));
        return sequence(elements);
    }

    private static List<Datum> insert(Call call) {
        List<Term> elements = new ArrayList<>(elements(call));
        elements.add(position(call, true), call.input(1));
        return sequence(elements);
    }

    private static List<Datum> map(Call call) {
        Subgraph body = call.subgraph("body");
        int length = elements(call).size();
        List<List<Datum>> results = new ArrayList<>();
        for (int position = 0; position < length; position++) {
            List<Datum> arguments = new ArrayList<>();
            for (int i = 0; i < call.inputCount(); i++) {
                Datum argument = call.datum(i);
                if (argument instanceof Datum.Sequence(List<Term> elements)) {
                    if (elements.size() != length) {
                        throw new BadRequestException("its sequences differ in length");
                    }
                    argument = Datum.of(elements.get(position));
                }
                arguments.add(argument);
            }
            results.add(body.apply(arguments));
        }
        return IntStream.range(0, body.outputs().size())
                .<Datum>mapToObj(output -> new Datum.Sequence(results.stream()
                        .map(result -> result.get(output).asTensor())
                        .toList()))
                .toList();
    }

    private static List<Datum> splitToSequence(Call call) {
        Term x = call.input(0);
        int axis = call.axis(0, x);
        if (call.has(1) && call.input(1).rank() > 0) {
            return sequence(split(x, axis, call.integers(1)));
        }
        int size = call.has(1) ? call.integer(1) : 1;
        if (size <= 0) {
            throw new BadRequestException("parts cannot have the size " + size);
        }
        ModelLimits.check(x.extent(axis) / size, ModelLimits.LIST_LENGTH, "tensors in a sequence");
        boolean keepsAxis = call.has(1) || call.attributes().flag("keepdims", true);
        List<Term> parts = new ArrayList<>();
        for (long start = 0; start < x.extent(axis); start += size) {
            Term part = x.slice(axis, (int) start, (int) Math.min(start + size, x.extent(axis)));
            parts.add(keepsAxis ? part : part.squeeze(axis));
        }
        return sequence(parts);
    }
}
