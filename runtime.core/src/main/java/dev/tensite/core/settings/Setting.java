package dev.tensite.core.settings;

import dev.tensite.BadRequestException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/**
 * One setting: its key, what it accepts and its default.
 *
 * @param accepts describes the usable values, for error messages
 * @param parser gives nothing for a value that is not usable
 */
public record Setting<T>(String key, T fallback, String accepts, Function<String, Optional<T>> parser) {
    public static Setting<Integer> integer(String key, int fallback, int least, int most) {
        return new Setting<>(
                key,
                fallback,
                "a whole number from " + least + " to " + most,
                text -> Optional.of(text)
                        .filter(digits -> digits.matches("-?[0-9]{1,18}"))
                        .map(Long::parseLong)
                        .filter(number -> number >= least && number <= most)
                        .map(Long::intValue));
    }

    /** A setting that is one of some words, of which the first is the default. */
    public static Setting<String> choice(String key, String... words) {
        List<String> known = List.of(words);
        return new Setting<>(
                key,
                known.getFirst(),
                "one of " + String.join(", ", known),
                text -> Optional.of(text).filter(known::contains));
    }

    /** Parses a value, or throws {@link BadRequestException}. */
    public T parse(String text) {
        return parser.apply(text.strip())
                .orElseThrow(() ->
                        new BadRequestException("setting \"" + key + "\" is \"" + text + "\" but must be " + accepts));
    }

    /** This setting's value among validated ones, or its default. */
    public T in(Map<String, String> values) {
        String text = values.get(key);
        return text == null ? fallback : parse(text);
    }
}
