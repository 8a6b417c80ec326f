package dev.tensite.formats.tensor;

import dev.tensite.BadRequestException;
import dev.tensite.ElementType;
import dev.tensite.TensorType;
import dev.tensite.UnsupportedException;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The Python dictionary at the start of a .npy file, such as {@code {'descr': '<f4', 'shape': (2, 3), ...}}. */
record NpyHeader(TensorType type, ByteOrder order, boolean fortranOrder) {
    private static final Pattern ENTRY = Pattern.compile(
            "\\G\\s*+['\"](\\w++)['\"]\\s*+:\\s*+('[^']*+'|\"[^\"]*+\"|\\([^()]*+\\)|\\w++|\\[)\\s*+,?");
    private static final Pattern DESCRIPTION = Pattern.compile("['\"]([<>|=]?)(.*)['\"]");

    /** Python 2 marked long integers with an L. */
    private static final Pattern EXTENT = Pattern.compile("\\s*+(-?\\d{1,18})L?\\s*+");

    static NpyHeader parse(String text) {
        Map<String, String> entries = entriesOf(text.strip());
        Matcher description = DESCRIPTION.matcher(entries.getOrDefault("descr", ""));
        String fortran = entries.getOrDefault("fortran_order", "");
        String shape = entries.getOrDefault("shape", "");
        if (entries.size() != 3 || !description.matches() || !fortran.matches("True|False") || !shape.startsWith("(")) {
            throw damaged(text);
        }
        ByteOrder order = switch (description.group(1)) {
            case "<" -> ByteOrder.LITTLE_ENDIAN;
            case ">" -> ByteOrder.BIG_ENDIAN;
            default -> ByteOrder.nativeOrder();
        };
        TensorType type = RawElements.typeOf(elementType(description.group(2)), extents(shape));
        return new NpyHeader(type, order, fortran.equals("True"));
    }

    /** The dictionary for little-endian elements in row-major order. */
    static String format(TensorType type) {
        ElementType element = type.elementType();
        if (element == ElementType.BFLOAT16) {
            throw new UnsupportedException("numpy has no bfloat16; write .safetensors instead");
        }
        String extents = Arrays.stream(type.shape()).mapToObj(Integer::toString).collect(Collectors.joining(", "));
        return "{'descr': '%s%s', 'fortran_order': False, 'shape': (%s%s), }"
                .formatted(element.byteSize() == 1 ? "|" : "<", codeOf(element), extents, type.rank() == 1 ? "," : "");
    }

    private static Map<String, String> entriesOf(String text) {
        if (!text.startsWith("{")) {
            throw damaged(text);
        }
        Map<String, String> entries = new HashMap<>();
        Matcher entry = ENTRY.matcher(text).region(1, text.length());
        int end = 1;
        while (entry.find()) {
            if (entry.group(1).equals("descr") && entry.group(2).equals("[")) {
                throw new UnsupportedException("it holds a structured array; save each field as an array of its own");
            }
            if (entries.put(entry.group(1), entry.group(2)) != null) {
                throw damaged(text);
            }
            end = entry.end();
        }
        if (!text.substring(end).strip().equals("}")) {
            throw damaged(text);
        }
        return entries;
    }

    private static List<Long> extents(String tuple) {
        List<Long> extents = new ArrayList<>();
        String[] items = tuple.substring(1, tuple.length() - 1).split(",", -1);
        for (int i = 0; i < items.length; i++) {
            Matcher extent = EXTENT.matcher(items[i]);
            if (extent.matches()) {
                extents.add(Long.parseLong(extent.group(1)));
            } else if (i < items.length - 1 || !items[i].isBlank()) {
                throw damaged(tuple);
            }
        }
        return extents;
    }

    private static ElementType elementType(String code) {
        for (ElementType type : ElementType.values()) {
            if (type != ElementType.BFLOAT16 && codeOf(type).equals(code)) {
                return type;
            }
        }
        String held = switch (code.isEmpty() ? ' ' : code.charAt(0)) {
            case 'O' -> "pickled Python objects, which are never loaded";
            case 'U', 'S', 'a' -> "strings";
            case 'c' -> "complex numbers";
            case 'M', 'm' -> "dates or durations";
            default -> "elements of the type " + Excerpt.of(code);
        };
        throw new UnsupportedException(
                "it holds " + held + "; save an array of bool, integers, or floats of up to 64 bits");
    }

    private static String codeOf(ElementType type) {
        if (type.isInteger()) {
            return (type.isUnsigned() ? "u" : "i") + type.byteSize();
        }
        return (type.isFloat() ? "f" : "b") + type.byteSize();
    }

    private static BadRequestException damaged(String text) {
        return new BadRequestException("its header is damaged: " + Excerpt.of(text.strip()) + "; save it again");
    }
}
