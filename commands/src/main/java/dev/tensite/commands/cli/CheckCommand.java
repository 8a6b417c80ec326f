package dev.tensite.commands.cli;

import dev.tensite.LoadOptions;
import dev.tensite.commands.cases.CheckReport;
import dev.tensite.commands.cases.TestCase;
import dev.tensite.commands.cases.Verdict;
import dev.tensite.commands.report.Terminal;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(name = "check", description = "Runs ONNX test cases and compares their outputs with the expected ones.")
final class CheckCommand extends ReportingCommand {
    @Parameters(
            paramLabel = "PATH",
            arity = "1..*",
            description = "A test case's folder, or a folder to search for them.")
    List<Path> paths = new ArrayList<>();

    @Mixin
    ComputeOptions compute = new ComputeOptions();

    @Override
    public Integer call() {
        List<TestCase> cases =
                paths.stream().flatMap(path -> TestCase.under(path).stream()).toList();
        LoadOptions options = compute.apply(root.host());
        List<Verdict> verdicts = new ArrayList<>();
        for (TestCase testCase : cases) {
            Verdict verdict = Verdict.on(testCase, file -> root.host().runtime().load(file, options));
            verdicts.add(verdict);
            if (!json) {
                root.print(Terminal.text(Stream.of(verdict.line())));
            }
        }
        CheckReport report = CheckReport.of(verdicts);
        if (json) {
            print(report);
        }
        root.note(report.totals());
        return report.allPassed() ? RootCommand.DONE : RootCommand.FAILED;
    }
}
