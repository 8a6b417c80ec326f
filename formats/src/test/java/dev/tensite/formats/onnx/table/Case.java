package dev.tensite.formats.onnx.table;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tensite.ElementType;
import dev.tensite.Tensor;
import dev.tensite.TensorType;
import dev.tensite.formats.onnx.testing.GraphBuilder;
import dev.tensite.formats.onnx.testing.NodeBuilder;
import dev.tensite.formats.onnx.testing.ReferenceRuntime;
import dev.tensite.formats.onnx.wire.ModelProto;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * One node with its operands, written as {@code Operator opset attribute=value... : operand... -> outputs}.
 *
 * <p>An operand is {@code -} if omitted, or else {@code type:shape} with random elements, to which {@code ~low..high}
 * gives a range and {@code =1,2,3} the elements. The type is float32 if left out, and the shape {@code s} is a scalar.
 * The outputs are a number, or a list like {@code y,-,y} that omits some; the default is one.
 */
record Case(
        String operator,
        int opset,
        Map<String, Object> attributes,
        List<Optional<Tensor>> operands,
        List<String> outputs) {
    private static final Pattern OPERAND =
            Pattern.compile("(?:(?<type>\\w+):)?(?<shape>s|[\\dx]*)(?:~(?<low>.+)\\.\\.(?<high>.+)|=(?<elements>.+))?");

    /** The line is also the seed of the random elements. */
    static Case parse(String line) {
        String[] parts = line.split(" : | -> ", -1);
        String[] head = parts[0].strip().split(" +", -1);
        Map<String, Object> attributes = new TreeMap<>();
        for (String attribute : Arrays.copyOfRange(head, 2, head.length)) {
            int equals = attribute.indexOf('=');
            attributes.put(attribute.substring(0, equals), value(attribute.substring(equals + 1)));
        }
        Random random = new Random(line.hashCode());
        List<Optional<Tensor>> operands = Arrays.stream(parts[1].strip().split(" +", -1))
                .map(text -> text.equals("-") ? Optional.<Tensor>empty() : Optional.of(operand(text, random)))
                .toList();
        String wanted = parts.length > 2 ? parts[2].strip() : "1";
        String[] marks =
                (wanted.matches("\\d") ? "y,".repeat(Integer.parseInt(wanted) - 1) + "y" : wanted).split(",", -1);
        List<String> outputs = IntStream.range(0, marks.length)
                .mapToObj(i -> marks[i].equals("-") ? "" : "y" + i)
                .toList();
        return new Case(head[0], Integer.parseInt(head[1]), attributes, operands, outputs);
    }

    Case withOperands(UnaryOperator<Tensor> change) {
        return new Case(
                operator,
                opset,
                attributes,
                operands.stream().map(operand -> operand.map(change)).toList(),
                outputs);
    }

    Case withOperand(int index, Optional<Tensor> operand) {
        List<Optional<Tensor>> changed = new ArrayList<>(operands);
        changed.set(index, operand);
        return new Case(operator, opset, attributes, changed, outputs);
    }

    Case withAttribute(String name, Object value) {
        Map<String, Object> changed = new TreeMap<>(attributes);
        changed.put(name, value);
        return new Case(operator, opset, changed, operands, outputs);
    }

    /** Runs the node with so many of its first operands as inputs of the call, and the others as weights. */
    List<Tensor> run(int inputs) {
        Tensor[] given =
                operands.stream().limit(inputs).flatMap(Optional::stream).toArray(Tensor[]::new);
        return ReferenceRuntime.run(model(inputs), given);
    }

    ModelProto model(int inputs) {
        NodeBuilder node = NodeBuilder.node(operator).to(outputs.toArray(String[]::new));
        attributes.forEach(node::with);
        GraphBuilder graph = new GraphBuilder();
        for (int i = 0; i < operands.size(); i++) {
            Optional<Tensor> operand = operands.get(i);
            node.from(operand.isPresent() ? "x" + i : "");
            if (operand.isPresent() && i < inputs) {
                graph.input("x" + i, operand.get().type());
            } else if (operand.isPresent()) {
                graph.weight("x" + i, operand.get());
            }
        }
        outputs.stream().filter(name -> !name.isEmpty()).forEach(graph::outputs);
        return graph.add(node).model(opset);
    }

    private static Object value(String text) {
        if (!text.startsWith("[")) {
            return text.matches("-?\\d+")
                    ? (Object) Long.valueOf(text)
                    : text.matches("-?\\d.*") ? Float.valueOf(text) : text;
        }
        String list = text.substring(1, text.length() - 1);
        if (list.matches("[A-Za-z,]+")) {
            return list.split(",", -1);
        }
        Tensor numbers = Tensor.of(numbers(list));
        return list.contains(".")
                ? numbers.cast(ElementType.FLOAT32).toFloatArray()
                : numbers.cast(ElementType.INT64).toLongArray();
    }

    private static Tensor operand(String text, Random random) {
        Matcher parts = OPERAND.matcher(text);
        assertThat(parts.matches()).as("syntax of %s", text).isTrue();
        String typeName = Objects.requireNonNullElse(parts.group("type"), "float32");
        ElementType type = ElementType.values().stream()
                .filter(candidate -> candidate.name().equals(typeName))
                .findFirst()
                .orElseThrow();
        int[] shape = Arrays.stream(parts.group("shape").split("[xs]", -1))
                .filter(extent -> !extent.isEmpty())
                .mapToInt(Integer::parseInt)
                .toArray();
        if (parts.group("elements") != null) {
            Tensor elements = Tensor.of(numbers(parts.group("elements"))).cast(type);
            return parts.group("shape").isEmpty() ? elements : elements.reshape(shape);
        }
        double usualLow = type.isFloat() ? -1 : type == ElementType.BOOL || type.isUnsigned() ? 0 : -128;
        double usualHigh = type.isFloat() || type == ElementType.BOOL ? 1 : usualLow + 255;
        double low = parts.group("low") == null ? usualLow : Double.parseDouble(parts.group("low"));
        double high = parts.group("high") == null ? usualHigh : Double.parseDouble(parts.group("high"));
        long size = TensorType.of(type, shape).size();
        double[] elements = type.isFloat()
                ? random.doubles(size, low, high).toArray()
                : random.doubles(size, low, high + 1).map(Math::floor).toArray();
        return Tensor.of(elements).reshape(shape).cast(type);
    }

    private static double[] numbers(String list) {
        return Arrays.stream(list.split(",", -1))
                .mapToDouble(Double::parseDouble)
                .toArray();
    }
}
