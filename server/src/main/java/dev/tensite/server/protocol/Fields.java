package dev.tensite.server.protocol;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import dev.tensite.server.limits.Refusal;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * Reads the members of a JSON object, and refuses one of the wrong type by name. Null counts as absent, since clients
 * that are generated from the protocol's schema send it for what they leave out.
 *
 * @param owner what the object is to a user, such as {@code input "x"}
 */
record Fields(String owner, JsonObject object) {
    static Fields of(String owner, JsonElement element) {
        if (!(element instanceof JsonObject object)) {
            throw Refusal.badRequest(owner + " must be a JSON object");
        }
        return new Fields(owner, object);
    }

    Optional<JsonElement> find(String name) {
        return Optional.ofNullable(object.get(name)).filter(value -> !value.isJsonNull());
    }

    Optional<String> text(String name) {
        return primitive(name, JsonPrimitive::isString, "a string").map(JsonPrimitive::getAsString);
    }

    Optional<Boolean> flag(String name) {
        return primitive(name, JsonPrimitive::isBoolean, "true or false").map(JsonPrimitive::getAsBoolean);
    }

    Optional<Long> count(String name) {
        return find(name).map(value -> count(name, value, Long.MAX_VALUE));
    }

    /** The value of a member, or of an element of it, as a whole number that is not negative. */
    long count(String name, JsonElement value, long limit) {
        long count;
        try {
            count = value instanceof JsonPrimitive number && number.isNumber()
                    ? JsonElements.integer(number.getAsString()).longValueExact()
                    : -1;
        } catch (ArithmeticException | NumberFormatException _) {
            count = -1;
        }
        if (count < 0 || count > limit) {
            throw wrong("\"" + name + "\" takes whole numbers from 0 to " + limit + ", not "
                    + Refusal.quote(value.toString()));
        }
        return count;
    }

    Optional<List<JsonElement>> array(String name) {
        return find(name).map(value -> {
            if (!(value instanceof JsonArray array)) {
                throw wrong("\"" + name + "\" must be an array");
            }
            return array.asList();
        });
    }

    Fields parameters() {
        return of("the \"parameters\" of " + owner, find("parameters").orElseGet(JsonObject::new));
    }

    private Optional<JsonPrimitive> primitive(String name, Predicate<JsonPrimitive> kind, String kindName) {
        return find(name).map(value -> {
            if (!(value instanceof JsonPrimitive primitive) || !kind.test(primitive)) {
                throw wrong("\"" + name + "\" must be " + kindName);
            }
            return primitive;
        });
    }

    Refusal missing(String name) {
        return wrong("\"" + name + "\" is missing");
    }

    Refusal wrong(String cause) {
        return Refusal.badRequest(owner + ": " + cause);
    }
}
