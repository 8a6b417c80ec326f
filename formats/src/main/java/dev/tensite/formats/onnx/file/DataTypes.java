package dev.tensite.formats.onnx.file;

import dev.tensite.ElementType;
import dev.tensite.InvalidModelException;
import dev.tensite.UnsupportedException;
import java.util.Map;
import java.util.Optional;

/** ONNX's numbers for element types. */
public final class DataTypes {
    private static final Map<Integer, ElementType> SUPPORTED = Map.ofEntries(
            Map.entry(1, ElementType.FLOAT32),
            Map.entry(2, ElementType.UINT8),
            Map.entry(3, ElementType.INT8),
            Map.entry(4, ElementType.UINT16),
            Map.entry(5, ElementType.INT16),
            Map.entry(6, ElementType.INT32),
            Map.entry(7, ElementType.INT64),
            Map.entry(9, ElementType.BOOL),
            Map.entry(10, ElementType.FLOAT16),
            Map.entry(11, ElementType.FLOAT64),
            Map.entry(12, ElementType.UINT32),
            Map.entry(13, ElementType.UINT64),
            Map.entry(16, ElementType.BFLOAT16));

    private DataTypes() {}

    public static Optional<ElementType> find(long code) {
        return code == (int) code ? Optional.ofNullable(SUPPORTED.get((int) code)) : Optional.empty();
    }

    /** The type with this number, which Tensite must have. */
    public static ElementType of(long code) {
        if (code <= 0) {
            throw new InvalidModelException(code + " is not the number of an element type");
        }
        return find(code)
                .orElseThrow(() -> new UnsupportedException("element type " + name(code) + " is not supported"));
    }

    public static int code(ElementType type) {
        return SUPPORTED.entrySet().stream()
                .filter(entry -> entry.getValue() == type)
                .findFirst()
                .orElseThrow()
                .getKey();
    }

    /** Names a type, whether Tensite has it or not. */
    public static String name(long code) {
        return switch (Math.clamp(code, 0, Integer.MAX_VALUE)) {
            case 8 -> "string";
            case 14 -> "complex64";
            case 15 -> "complex128";
            case 17 -> "float8e4m3fn";
            case 18 -> "float8e4m3fnuz";
            case 19 -> "float8e5m2";
            case 20 -> "float8e5m2fnuz";
            case 21 -> "uint4";
            case 22 -> "int4";
            case 23 -> "float4e2m1";
            case 24 -> "float8e8m0";
            case 25 -> "uint2";
            case 26 -> "int2";
            default -> find(code).map(ElementType::name).orElse("number " + code);
        };
    }
}
