package dev.tensite.commands.cases;

import dev.tensite.BadRequestException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Lists files such as {@code input_0.pb} by their number, which is not the order of their names. */
final class NumberedFiles {
    private NumberedFiles() {}

    static NavigableMap<Integer, Path> in(Path folder, String prefix, String suffix) {
        Pattern pattern = Pattern.compile(Pattern.quote(prefix) + "(\\d{1,9})" + Pattern.quote(suffix));
        NavigableMap<Integer, Path> found = new TreeMap<>();
        try (Stream<Path> files = Files.list(folder)) {
            files.forEach(file -> {
                Matcher name = pattern.matcher(String.valueOf(file.getFileName()));
                if (name.matches()) {
                    found.put(Integer.valueOf(name.group(1)), file);
                }
            });
        } catch (IOException failure) {
            throw new BadRequestException("cannot list " + folder + ": " + failure, failure);
        }
        return found;
    }
}
