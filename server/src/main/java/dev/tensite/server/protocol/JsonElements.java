package dev.tensite.server.protocol;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_SHORT_UNALIGNED;

import com.google.gson.stream.JsonReader;
import com.google.gson.stream.JsonToken;
import com.google.gson.stream.JsonWriter;
import dev.tensite.Tensor;
import dev.tensite.TensorMemory;
import dev.tensite.server.limits.Refusal;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Set;

/** Elements as JSON values. A value that its type cannot hold is refused; only floats are rounded. */
final class JsonElements {
    private static final Set<String> NOT_FINITE = Set.of("NaN", "Infinity", "-Infinity");

    /** The digits of the largest 64-bit integer. */
    private static final int MAX_DIGITS = 20;

    private JsonElements() {}

    /** Reads the next value into a tensor's memory. */
    static void read(JsonReader json, Datatype type, MemorySegment target, long index) throws IOException {
        JsonToken token = json.peek();
        String text = switch (token) {
            case NUMBER, STRING -> json.nextString();
            case BOOLEAN -> Boolean.toString(json.nextBoolean());
            default -> token == JsonToken.NULL ? "null" : "an object";
        };
        try {
            long bits = type.elementType().isFloat() ? floatBits(token, text, type) : integerBits(token, text, type);
            switch (type.elementType().byteSize()) {
                case 1 -> target.setAtIndex(JAVA_BYTE, index, (byte) bits);
                case 2 -> target.setAtIndex(JAVA_SHORT_UNALIGNED, index, (short) bits);
                case 4 -> target.setAtIndex(JAVA_INT_UNALIGNED, index, (int) bits);
                default -> target.setAtIndex(JAVA_LONG_UNALIGNED, index, bits);
            }
        } catch (NumberFormatException | ArithmeticException _) {
            String shown = token == JsonToken.STRING ? "the text " + Refusal.quote(text) : text;
            throw Refusal.badRequest("element " + index + " is " + shown + ", which " + type + " cannot hold");
        }
    }

    private static long floatBits(JsonToken token, String text, Datatype type) {
        boolean finite = token == JsonToken.NUMBER;
        require(finite || NOT_FINITE.contains(text));
        if (type == Datatype.FP64) {
            double value = Double.parseDouble(text);
            require(Double.isFinite(value) == finite);
            return Double.doubleToRawLongBits(value);
        }
        float value = Float.parseFloat(text);
        int bits = Float.floatToRawIntBits(value);
        if (type == Datatype.FP16) {
            bits = Float.floatToFloat16(value);
            value = Float.float16ToFloat((short) bits);
        } else if (type == Datatype.BF16) {
            // The upper half, rounded to nearest even.
            bits = (bits + 0x7fff + ((bits >>> 16) & 1)) >>> 16;
            value = Float.intBitsToFloat(bits << 16);
        }
        require(Float.isFinite(value) == finite);
        return bits;
    }

    private static long integerBits(JsonToken token, String text, Datatype type) {
        if (type == Datatype.BOOL && token == JsonToken.BOOLEAN) {
            return text.equals("true") ? 1 : 0;
        }
        require(token == JsonToken.NUMBER);
        BigInteger value = integer(text);
        int width = type == Datatype.BOOL ? 1 : type.elementType().byteSize() * Byte.SIZE;
        boolean signed = type != Datatype.BOOL && !type.elementType().isUnsigned();
        require(signed ? value.bitLength() < width : value.signum() >= 0 && value.bitLength() <= width);
        return value.longValue();
    }

    /** The exact value of a JSON number such as {@code 3}, {@code 3.0} or {@code 3e2}. */
    static BigInteger integer(String number) {
        BigDecimal value = new BigDecimal(number);
        if (value.scale() != 0) {
            value = value.stripTrailingZeros();
        }
        // Checked first, since expanding 1e999999999 would take hours.
        require(value.scale() <= 0 && (long) value.precision() - value.scale() <= MAX_DIGITS);
        return value.toBigInteger();
    }

    private static void require(boolean fits) {
        if (!fits) {
            throw new ArithmeticException();
        }
    }

    /** Writes the elements as a flat array. JSON has no NaN or infinity, so those are strings, which numpy reads. */
    static void write(Tensor tensor, JsonWriter json) throws IOException {
        Datatype type = Datatype.of(tensor.elementType());
        MemorySegment source = TensorMemory.view(tensor);
        json.beginArray();
        for (long i = 0; i < tensor.size(); i++) {
            String text = text(type, source, i);
            if (NOT_FINITE.contains(text)) {
                json.value(text);
            } else {
                json.jsonValue(text);
            }
        }
        json.endArray();
    }

    private static String text(Datatype type, MemorySegment source, long i) {
        return switch (type) {
            case BOOL -> Boolean.toString(source.getAtIndex(JAVA_BYTE, i) != 0);
            case UINT8 -> Integer.toString(Byte.toUnsignedInt(source.getAtIndex(JAVA_BYTE, i)));
            case UINT16 -> Integer.toString(Short.toUnsignedInt(source.getAtIndex(JAVA_SHORT_UNALIGNED, i)));
            case UINT32 -> Integer.toUnsignedString(source.getAtIndex(JAVA_INT_UNALIGNED, i));
            case UINT64 -> Long.toUnsignedString(source.getAtIndex(JAVA_LONG_UNALIGNED, i));
            case INT8 -> Integer.toString(source.getAtIndex(JAVA_BYTE, i));
            case INT16 -> Integer.toString(source.getAtIndex(JAVA_SHORT_UNALIGNED, i));
            case INT32 -> Integer.toString(source.getAtIndex(JAVA_INT_UNALIGNED, i));
            case INT64 -> Long.toString(source.getAtIndex(JAVA_LONG_UNALIGNED, i));
            case FP16 -> Float.toString(Float.float16ToFloat(source.getAtIndex(JAVA_SHORT_UNALIGNED, i)));
            case BF16 -> Float.toString(Float.intBitsToFloat(source.getAtIndex(JAVA_SHORT_UNALIGNED, i) << 16));
            case FP32 -> Float.toString(source.getAtIndex(JAVA_FLOAT_UNALIGNED, i));
            case FP64 -> Double.toString(source.getAtIndex(JAVA_DOUBLE_UNALIGNED, i));
        };
    }
}
