package dev.tensite.commands.demo;

import com.google.gson.Gson;
import com.google.gson.annotations.SerializedName;
import dev.tensite.TensiteException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.text.Normalizer;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import opennlp.tools.tokenize.WordpieceTokenizer;

/** Turns text into the token ids of an uncased BERT model. OpenNLP finds the word pieces, in words that BERT's rules cut. */
public final class Tokenizer {
    private static final Pattern INVISIBLE = Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Co}\\x{fffd}&&[^\\t\\n\\r]]");
    private static final Pattern ACCENT = Pattern.compile("\\p{Mn}");
    private static final String ALONE = "\\p{P}\\p{Punct}\\x{3400}-\\x{4dbf}\\x{4e00}-\\x{9fff}\\x{f900}-\\x{faff}"
            + "\\x{20000}-\\x{2ceaf}\\x{2f800}-\\x{2fa1f}";
    /** Each punctuation mark and each Chinese character is a word by itself. */
    private static final Pattern WORD = Pattern.compile("[" + ALONE + "]|[^" + ALONE + "\\p{IsWhite_Space}]+");

    private final Map<String, Long> vocabulary;
    private final WordpieceTokenizer pieces;
    private final int maxTokens;

    /** The parts of a {@code tokenizer.json} that matter here. */
    private record Definition(Truncation truncation, WordPiece model) {}

    private record Truncation(@SerializedName("max_length") int maxLength) {}

    private record WordPiece(
            Map<String, Long> vocab,
            @SerializedName("max_input_chars_per_word") int maxWordLength) {}

    private Tokenizer(Definition definition) {
        this.vocabulary = definition.model.vocab;
        this.pieces = new WordpieceTokenizer(vocabulary.keySet(), definition.model.maxWordLength);
        this.maxTokens = definition.truncation.maxLength;
    }

    public static Tokenizer read(Path file) {
        try {
            return new Tokenizer(new Gson().fromJson(Files.readString(file), Definition.class));
        } catch (IOException failure) {
            throw new TensiteException("cannot read the vocabulary " + file + ": " + failure, failure);
        }
    }

    /** The ids from [CLS] to [SEP]. Text beyond the vocabulary file's limit is left out. */
    public long[] encode(String text) {
        String decomposed = Normalizer.normalize(INVISIBLE.matcher(text).replaceAll(""), Normalizer.Form.NFD);
        Stream<String> body = WORD.matcher(ACCENT.matcher(decomposed).replaceAll(""))
                .results()
                .map(MatchResult::group)
                .flatMap(word -> split(lowerCase(word)).stream())
                .limit(maxTokens - 2);
        Stream<String> opened = Stream.concat(Stream.of(WordpieceTokenizer.BERT_CLS_TOKEN), body);
        return Stream.concat(opened, Stream.of(WordpieceTokenizer.BERT_SEP_TOKEN))
                .mapToLong(token -> Objects.requireNonNull(vocabulary.get(token)))
                .toArray();
    }

    /** Letter by letter, as the model was trained: String.toLowerCase treats a final sigma specially. */
    private static String lowerCase(String word) {
        int[] letters = word.codePoints().map(Character::toLowerCase).toArray();
        return new String(letters, 0, letters.length);
    }

    private List<String> split(String word) {
        List<String> framed = List.of(pieces.tokenize(word));
        List<String> found = framed.subList(1, framed.size() - 1);
        // OpenNLP keeps the pieces before an unknown one, but BERT gives up on the whole word.
        return found.contains(WordpieceTokenizer.BERT_UNK_TOKEN) ? List.of(WordpieceTokenizer.BERT_UNK_TOKEN) : found;
    }
}
