package dev.tensite.commands.cli;

import dev.tensite.LoadOptions;
import dev.tensite.TensiteException;
import dev.tensite.commands.demo.Ranking;
import dev.tensite.commands.demo.Sentences;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(name = "demo", description = "Ranks sentences against a query with the MiniLM model.")
final class DemoCommand extends ReportingCommand {
    @Parameters(index = "0", arity = "0..1", paramLabel = "QUERY", description = "What to look for, in quotes.")
    String query = Sentences.QUERY;

    @Parameters(index = "1", arity = "0..1", paramLabel = "FILE", description = "UTF-8 text with one sentence a line.")
    @Nullable
    Path file;

    @Mixin
    ComputeOptions compute = new ComputeOptions();

    @Override
    public Integer call() {
        List<String> sentences = file == null ? Sentences.EXAMPLES : Sentences.read(file);
        String minilm = System.getProperty("tensite.demo.folder");
        if (minilm == null) {
            throw new TensiteException(
                    "the demo's model is not here; it comes with ./tensite in a checkout, and as share/demo in the archive");
        }
        LoadOptions options = compute.apply(root.host());
        return print(Ranking.of(query, sentences, Path.of(minilm), root.host().runtime(), options));
    }
}
