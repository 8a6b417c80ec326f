package dev.tensite.formats.onnx.graph;

import dev.tensite.ElementType;
import dev.tensite.InvalidModelException;
import dev.tensite.Tensor;
import dev.tensite.formats.onnx.file.DataTypes;
import dev.tensite.program.Ints;
import java.nio.LongBuffer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The attributes of one node, decoded at load. One that is missing or of the wrong kind is an invalid model. */
public final class Attributes {
    private final Map<String, Object> values;

    /** The values in a form with {@code equals}, if all are integers or short lists of them. */
    private final @Nullable Map<String, Object> plain;

    private final int hash;

    /** Each value is a Long, Float, String, long[], float[], String[], Tensor or Graph, or is of a kind that no rule reads. */
    Attributes(Map<String, Object> values) {
        this.values = Map.copyOf(values);
        this.plain = plain(values);
        this.hash = Objects.hashCode(plain);
    }

    private static @Nullable Map<String, Object> plain(Map<String, Object> values) {
        Map<String, Object> plain = new HashMap<>();
        values.forEach((name, value) -> {
            if (value instanceof Long) {
                plain.put(name, value);
            } else if (value instanceof long[] list && list.length <= Precedents.MAX_ELEMENTS) {
                plain.put(name, LongBuffer.wrap(list));
            }
        });
        return plain.size() == values.size() ? Map.copyOf(plain) : null;
    }

    /** Whether these attributes are compared by value. */
    boolean isPlain() {
        return plain != null;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return this == other || (plain != null && other instanceof Attributes given && plain.equals(given.plain));
    }

    @Override
    public int hashCode() {
        return hash;
    }

    public static Attributes ofReals(Map<String, Float> values) {
        return new Attributes(Map.copyOf(values));
    }

    public boolean has(String name) {
        return values.containsKey(name);
    }

    public long longValue(String name) {
        return get(name, Long.class, "an integer");
    }

    public int integer(String name) {
        return narrow(name, longValue(name));
    }

    public int integer(String name, int fallback) {
        return has(name) ? integer(name) : fallback;
    }

    public boolean flag(String name, boolean fallback) {
        return has(name) ? longValue(name) != 0 : fallback;
    }

    public float real(String name, float fallback) {
        return has(name) ? get(name, Float.class, "a float") : fallback;
    }

    public String text(String name) {
        return get(name, String.class, "a string");
    }

    public String text(String name, String fallback) {
        return has(name) ? text(name) : fallback;
    }

    /** Reads a string that must name a constant of the fallback's enum, in any letter case. */
    public <E extends Enum<E>> E choice(String name, E fallback) {
        return has(name) ? choice(name, fallback.getDeclaringClass()) : fallback;
    }

    public <E extends Enum<E>> E choice(String name, Class<E> choices) {
        String given = text(name);
        for (E choice : choices.getEnumConstants()) {
            if (choice.name().equalsIgnoreCase(given)) {
                return choice;
            }
        }
        throw new InvalidModelException("attribute \"" + name + "\" is \"" + given + "\", not one of "
                + Arrays.toString(choices.getEnumConstants()).toLowerCase(Locale.ROOT));
    }

    public long[] longs(String name) {
        return get(name, long[].class, "a list of integers").clone();
    }

    public int[] integers(String name) {
        long[] wide = get(name, long[].class, "a list of integers");
        int[] narrow = new int[wide.length];
        for (int i = 0; i < wide.length; i++) {
            narrow[i] = narrow(name, wide[i]);
        }
        return narrow;
    }

    /** Reads a list that must have {@code count} entries, and is {@code fill} throughout when absent or empty. */
    public int[] integers(String name, int count, int fill) {
        int[] given = has(name) ? integers(name) : new int[0];
        if (given.length == 0) {
            return Ints.repeat(fill, count).toArray();
        }
        if (given.length != count) {
            throw new InvalidModelException(
                    "attribute \"" + name + "\" has " + given.length + " entries but needs " + count);
        }
        return given;
    }

    /** Empty when absent. */
    public float[] reals(String name) {
        return has(name) ? get(name, float[].class, "a list of floats").clone() : new float[0];
    }

    /** Empty when absent. */
    public List<String> texts(String name) {
        return has(name) ? List.of(get(name, String[].class, "a list of strings")) : List.of();
    }

    public ElementType elementType(String name) {
        return DataTypes.of(longValue(name));
    }

    /** The fallback also stands for 0, which is ONNX's undefined type. */
    public ElementType elementType(String name, ElementType fallback) {
        return has(name) && longValue(name) != 0 ? elementType(name) : fallback;
    }

    public Tensor tensor(String name) {
        return get(name, Tensor.class, "a tensor");
    }

    Graph graph(String name) {
        return get(name, Graph.class, "a graph");
    }

    /** The tensor that a Constant node holds, in whichever form. */
    public Tensor constant() {
        String form = values.size() == 1 ? values.keySet().iterator().next() : "";
        return switch (form) {
            case "value", "sparse_value" -> tensor(form);
            case "value_float" -> Tensor.scalar(real(form, 0));
            case "value_floats" -> Tensor.of(reals(form));
            case "value_int" -> Tensor.scalar(longValue(form));
            case "value_ints" -> Tensor.of(longs(form));
            default -> throw new InvalidModelException("it needs exactly one attribute, which holds its value");
        };
    }

    private <T> T get(String name, Class<T> kind, String described) {
        Object value = values.get(name);
        if (!kind.isInstance(value)) {
            throw new InvalidModelException(
                    "attribute \"" + name + "\" " + (value == null ? "is missing" : "must be " + described));
        }
        return kind.cast(value);
    }

    private static int narrow(String name, long value) {
        if (value != (int) value) {
            throw new InvalidModelException("attribute \"" + name + "\" holds " + value + ", which is out of range");
        }
        return (int) value;
    }
}
