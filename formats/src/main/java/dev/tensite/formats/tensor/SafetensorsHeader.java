package dev.tensite.formats.tensor;

import com.google.gson.Strictness;
import com.google.gson.stream.JsonReader;
import com.google.gson.stream.JsonToken;
import com.google.gson.stream.JsonWriter;
import dev.tensite.BadRequestException;
import dev.tensite.ElementType;
import dev.tensite.TensiteException;
import dev.tensite.TensorType;
import dev.tensite.UnsupportedException;
import dev.tensite.formats.onnx.file.Faults;
import java.io.IOException;
import java.io.StringReader;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.SequencedMap;

/** The JSON object at the start of a safetensors file, which gives the type and the place of each tensor. */
final class SafetensorsHeader {
    private static final String METADATA = "__metadata__";

    /** Above any rank, so that a list of millions of numbers is never collected. */
    private static final int MAX_LIST = 1024;

    /** A tensor whose elements start at the given byte after the header. */
    record Slot(String name, TensorType type, long start) {
        long end() {
            return start + type.byteSize();
        }
    }

    private SafetensorsHeader() {}

    static List<Slot> parse(String json) {
        SequencedMap<String, Slot> slots = new LinkedHashMap<>();
        try (JsonReader reader = new JsonReader(new StringReader(json))) {
            reader.setStrictness(Strictness.STRICT);
            reader.beginObject();
            while (reader.hasNext()) {
                String name = reader.nextName();
                if (name.equals(METADATA)) {
                    reader.skipValue();
                } else if (slots.put(name, namedSlot(name, reader)) != null) {
                    throw new BadRequestException("two tensors are named " + Excerpt.of(name));
                }
                HeapBudget.checkTensorCount(slots.size());
            }
            reader.endObject();
            if (reader.peek() != JsonToken.END_DOCUMENT) {
                throw new IOException("text follows the header");
            }
        } catch (IOException | IllegalStateException | NumberFormatException e) {
            throw new BadRequestException("its header is not the JSON of a safetensors file; save it again", e);
        }
        return List.copyOf(slots.values());
    }

    static String format(List<Slot> slots) throws IOException {
        StringWriter json = new StringWriter();
        try (JsonWriter writer = new JsonWriter(json)) {
            writer.beginObject();
            for (Slot slot : slots) {
                if (slot.name().equals(METADATA)) {
                    throw new BadRequestException("safetensors reserves the name " + METADATA + "; use .npz");
                }
                writer.name(slot.name()).beginObject();
                writer.name("dtype").value(codeOf(slot.type().elementType()));
                writer.name("shape").beginArray();
                for (int extent : slot.type().shape()) {
                    writer.value(extent);
                }
                writer.endArray();
                writer.name("data_offsets")
                        .beginArray()
                        .value(slot.start())
                        .value(slot.end())
                        .endArray();
                writer.endObject();
            }
            writer.endObject();
        }
        return json.toString();
    }

    private static Slot namedSlot(String name, JsonReader reader) throws IOException {
        try {
            return slot(name, reader);
        } catch (TensiteException e) {
            throw Faults.within("tensor " + Excerpt.of(name), e);
        }
    }

    private static Slot slot(String name, JsonReader reader) throws IOException {
        String code = null;
        List<Long> shape = null;
        List<Long> offsets = List.of();
        reader.beginObject();
        while (reader.hasNext()) {
            switch (reader.nextName()) {
                case "dtype" -> code = reader.nextString();
                case "shape" -> shape = numbers(reader);
                case "data_offsets" -> offsets = numbers(reader);
                default -> reader.skipValue();
            }
        }
        reader.endObject();
        if (code == null || shape == null || offsets.size() != 2) {
            throw new BadRequestException("the header must give a dtype, a shape and two data_offsets");
        }
        Slot slot = new Slot(name, RawElements.typeOf(elementType(code), shape), offsets.getFirst());
        if (slot.start() < 0 || slot.end() != offsets.getLast()) {
            throw new BadRequestException(slot.type() + " needs " + slot.type().byteSize()
                    + " bytes, which disagrees with its data_offsets " + offsets);
        }
        return slot;
    }

    private static List<Long> numbers(JsonReader reader) throws IOException {
        List<Long> numbers = new ArrayList<>();
        reader.beginArray();
        while (reader.hasNext() && numbers.size() < MAX_LIST) {
            numbers.add(reader.nextLong());
        }
        reader.endArray();
        return numbers;
    }

    private static ElementType elementType(String code) {
        return ElementType.values().stream()
                .filter(type -> codeOf(type).equals(code))
                .findFirst()
                .orElseThrow(() -> new UnsupportedException(
                        "Tensite has no element type for " + Excerpt.of(code) + "; convert the tensor first"));
    }

    private static String codeOf(ElementType type) {
        int bits = 8 * type.byteSize();
        if (type.isFloat()) {
            return (type == ElementType.BFLOAT16 ? "BF" : "F") + bits;
        }
        return type.isInteger() ? (type.isUnsigned() ? "U" : "I") + bits : "BOOL";
    }
}
