package dev.tensite.server.protocol;

import com.google.gson.Gson;
import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.TypeAdapter;
import com.google.gson.stream.JsonReader;
import com.google.gson.stream.JsonToken;
import dev.tensite.server.limits.Refusal;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.function.IntFunction;

/**
 * A request's JSON as a tree, without the inputs' elements, which as a tree would take thirty times their size.
 *
 * @param data how the elements of each input lie, by the input's position
 */
record Outline(JsonObject request, Map<Integer, JsonPart.Nesting> data) {
    /** Unlike Gson's parser, its adapter leaves the reader strict. */
    private static final TypeAdapter<JsonElement> TREE = new Gson().getAdapter(JsonElement.class);

    /** Reads a body, and hands each input's elements to the reader that {@code readers} gives for its position. */
    static Outline read(Body body, IntFunction<JsonPart.Elements> readers) throws IOException {
        Outline outline = new Outline(new JsonObject(), new HashMap<>());
        try (JsonPart part = new JsonPart(body)) {
            JsonReader json = part.json();
            if (json.peek() != JsonToken.BEGIN_OBJECT) {
                throw Refusal.badRequest("the request must be a JSON object with \"inputs\"");
            }
            json.beginObject();
            while (json.hasNext()) {
                String name = nextName(json, outline.request);
                boolean inputs = name.equals("inputs") && json.peek() == JsonToken.BEGIN_ARRAY;
                outline.request.add(name, inputs ? outline.inputs(part, readers) : TREE.read(json));
            }
            json.endObject();
            if (json.peek() != JsonToken.END_DOCUMENT) {
                throw Refusal.badRequest("the request goes on after its JSON object");
            }
        }
        return outline;
    }

    private JsonArray inputs(JsonPart part, IntFunction<JsonPart.Elements> readers) throws IOException {
        JsonReader json = part.json();
        JsonArray inputs = new JsonArray();
        json.beginArray();
        while (json.hasNext()) {
            inputs.add(json.peek() == JsonToken.BEGIN_OBJECT ? input(part, inputs.size(), readers) : TREE.read(json));
        }
        json.endArray();
        return inputs;
    }

    private JsonObject input(JsonPart part, int position, IntFunction<JsonPart.Elements> readers) throws IOException {
        JsonReader json = part.json();
        JsonObject input = new JsonObject();
        json.beginObject();
        while (json.hasNext()) {
            String name = nextName(json, input);
            if (name.equals("data") && json.peek() == JsonToken.BEGIN_ARRAY) {
                data.put(position, part.elements(readers.apply(position)));
                input.add(name, new JsonArray());
            } else {
                input.add(name, TREE.read(json));
            }
        }
        json.endObject();
        return input;
    }

    private static String nextName(JsonReader json, JsonObject soFar) throws IOException {
        String name = json.nextName();
        if (soFar.has(name)) {
            throw Refusal.badRequest("the request has " + Refusal.quote(name) + " twice in one object");
        }
        return name;
    }
}
