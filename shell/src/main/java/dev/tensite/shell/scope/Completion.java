package dev.tensite.shell.scope;

import dev.tensite.SiteStatus;
import dev.tensite.TensorRuntime;
import dev.tensite.commands.report.Terminal;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** Completes a word from what its command declares: options, and values by their labels and types. */
record Completion(Catalog catalog, TensorRuntime runtime, Supplier<List<String>> models) {
    private static final int MAX_CANDIDATES = 1000;

    static boolean isSiteOption(ArgSpec argument) {
        return argument instanceof OptionSpec option && option.longestName().equals("--site");
    }

    List<String> of(List<String> line, List<String> commands, Path folder) {
        int start = line.size() - 1;
        while (start > 0 && !line.get(start - 1).matches(".*[;|&]")) {
            start--;
        }
        List<String> words = line.subList(start, line.size());
        String word = words.getLast();
        Stream<String> candidates;
        if (words.size() == 1 || words.getFirst().equals("help")) {
            // Scoped names would double the list, so they are offered once a scope has been begun.
            Stream<String> bare = Stream.concat(commands.stream(), Stream.of("exit"))
                    .map(name -> name.substring(name.indexOf(':') + 1));
            candidates = word.length() < 3 ? bare : Stream.concat(bare, commands.stream());
        } else {
            candidates = catalog.find(words.getFirst())
                    .map(name -> arguments(catalog.parser(name).getCommandSpec(), words, folder))
                    .orElseGet(() -> files(folder, word));
        }
        return candidates
                // A name with a control character in it cannot be typed, and must not reach the terminal.
                .filter(candidate ->
                        candidate.startsWith(word) && Terminal.escape(candidate).equals(candidate))
                .distinct()
                .sorted()
                .limit(MAX_CANDIDATES)
                .toList();
    }

    private Stream<String> arguments(CommandSpec command, List<String> words, Path folder) {
        String word = words.getLast();
        int position = 0;
        OptionSpec open = null;
        for (String earlier : words.subList(1, words.size() - 1)) {
            position += open == null && !earlier.startsWith("-") ? 1 : 0;
            OptionSpec option = command.optionsMap().get(earlier);
            open = option != null && option.arity().max() > 0 ? option : null;
        }
        if (open != null) {
            return values(open, word, folder);
        }
        int index = position;
        List<? extends ArgSpec> positional = command.positionalParameters().stream()
                .filter(parameter -> parameter.index().contains(index))
                .toList();
        return word.startsWith("-") || positional.isEmpty()
                ? command.options().stream().map(OptionSpec::longestName)
                : values(positional.getFirst(), word, folder);
    }

    private Stream<String> values(ArgSpec argument, String word, Path folder) {
        Iterable<String> listed = argument.completionCandidates();
        if (listed != null) {
            return StreamSupport.stream(listed.spliterator(), false);
        }
        Stream<String> files =
                List.of(argument.auxiliaryTypes()).contains(Path.class) ? files(folder, word) : Stream.of();
        String name = word.substring(0, word.indexOf('=') + 1);
        return switch (isSiteOption(argument) ? "SITE" : argument.paramLabel()) {
            case "SITE" -> runtime.sites().stream().map(SiteStatus::name);
            case "MODEL" -> Stream.concat(models.get().stream(), files);
            case "JAR" -> files(folder, word).filter(file -> file.endsWith("/") || file.endsWith(".jar"));
            case "KEY[=VALUE]" -> runtime.settings().keySet().stream().map(key -> key + "=");
            case "NAME=FILE" -> files(folder, word.substring(name.length())).map(file -> name + file);
            default -> files;
        };
    }

    private static Stream<String> files(Path folder, String word) {
        String parent = word.substring(0, word.lastIndexOf('/') + 1);
        String begun = word.substring(parent.length());
        try (Stream<Path> files = Files.list(folder.resolve(parent))) {
            return files
                    .map(file -> file.getFileName().toString())
                    .filter(name -> name.startsWith(begun) && (begun.startsWith(".") || !name.startsWith(".")))
                    .limit(MAX_CANDIDATES)
                    .map(name -> parent + name + (Files.isDirectory(folder.resolve(parent + name)) ? "/" : ""))
                    .toList()
                    .stream();
        } catch (IOException | UncheckedIOException | InvalidPathException _) {
            return Stream.of();
        }
    }
}
