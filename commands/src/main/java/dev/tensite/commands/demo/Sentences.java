package dev.tensite.commands.demo;

import dev.tensite.BadRequestException;
import dev.tensite.LimitExceededException;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;

/** The sentences to rank. */
public final class Sentences {
    public static final String QUERY = "How do I keep my service running during an upgrade?";

    public static final List<String> EXAMPLES = List.of(
            "The recipe calls for two eggs and a cup of flour.",
            "New code can be swapped in while the server keeps answering requests.",
            "Migrating geese fly south before the first frost.",
            "Rolling deployments avoid downtime when a new version is released.",
            "The orchestra tuned up while the audience found their seats.",
            "A matrix product is mostly multiplications and additions.");

    private static final long MAX_FILE_BYTES = 64L << 20;
    private static final String BYTE_ORDER_MARK = "\uFEFF";

    private Sentences() {}

    /** Reads UTF-8 text with one sentence a line, skipping blank lines. */
    public static List<String> read(Path file) {
        List<String> sentences = text(file)
                .replace(BYTE_ORDER_MARK, "")
                .replace('\t', ' ')
                .lines()
                .map(String::strip)
                .filter(line -> !line.isEmpty())
                .toList();
        if (sentences.isEmpty()) {
            throw new BadRequestException(file + " holds no sentence; write one on each line");
        }
        return sentences;
    }

    private static String text(Path file) {
        try {
            if (Files.size(file) > MAX_FILE_BYTES) {
                throw new LimitExceededException(
                        file + " is above the demo's limit of " + (MAX_FILE_BYTES >> 20) + " MiB");
            }
            return Files.readString(file);
        } catch (NoSuchFileException failure) {
            throw new BadRequestException(
                    "the file of sentences " + file + " does not exist; a query of several words needs quotes",
                    failure);
        } catch (CharacterCodingException failure) {
            throw new BadRequestException(file + " is not UTF-8 text; save it in that encoding", failure);
        } catch (IOException failure) {
            throw new BadRequestException("cannot read " + file + ": " + failure.getMessage(), failure);
        }
    }
}
