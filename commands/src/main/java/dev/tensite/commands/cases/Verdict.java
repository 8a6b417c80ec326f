package dev.tensite.commands.cases;

import dev.tensite.Model;
import dev.tensite.TensiteException;
import dev.tensite.UnsupportedException;
import dev.tensite.commands.report.Terminal;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What became of one test case. */
public record Verdict(String name, Status status, @Nullable String why) {
    private static final Logger LOG = LoggerFactory.getLogger(Verdict.class);

    public enum Status {
        PASS,
        FAIL,
        UNSUPPORTED
    }

    /** Runs all data sets of a case. Whatever goes wrong is the verdict, so that the next case still runs. */
    public static Verdict on(TestCase testCase, Function<Path, Model> loader) {
        try (Model model = loader.apply(testCase.model())) {
            Tolerance tolerance = testCase.tolerance();
            for (DataSet set : testCase.dataSets()) {
                Optional<String> difference = set.difference(model.run(set.inputs(model)), tolerance);
                if (difference.isPresent()) {
                    return new Verdict(testCase.name(), Status.FAIL, set.name() + ": " + difference.get());
                }
            }
            return new Verdict(testCase.name(), Status.PASS, null);
        } catch (UnsupportedException refusal) {
            return new Verdict(testCase.name(), Status.UNSUPPORTED, refusal.getMessage());
        } catch (RuntimeException | VirtualMachineError | LinkageError | AssertionError failure) {
            LOG.debug("{}", Terminal.stackTrace(failure));
            String why = failure instanceof TensiteException ? failure.getMessage() : failure.toString();
            return new Verdict(testCase.name(), Status.FAIL, why);
        }
    }

    public String line() {
        return status + " " + name + (why == null ? "" : ": " + why);
    }
}
