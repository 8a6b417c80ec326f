package dev.tensite.shell.session;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.apache.felix.gogo.runtime.Parser;
import org.apache.felix.gogo.runtime.Token;

/** What the shell must know of a script that Gogo does not tell it. */
final class Statements {
    /** Felix's commands that say nothing when they work. */
    private static final Set<String> SILENT = Set.of(
            "start", "stop", "update", "uninstall", "felix:start", "felix:stop", "felix:update", "felix:uninstall");

    private Statements() {}

    /** Splits at {@code ;} and line ends. Given the whole, Gogo would show only the last result, and never stop. */
    static List<String> in(String script) {
        List<String> statements = new ArrayList<>();
        int from = 0;
        for (Token token : new Parser(script).program().tokens()) {
            if (token instanceof Parser.Operator && (Token.eq(";", token) || Token.eq("\n", token))) {
                statements.add(script.substring(from, token.start()).strip());
                from = token.start() + 1;
            }
        }
        statements.add(script.substring(from).strip());
        statements.removeIf(String::isEmpty);
        return statements;
    }

    static boolean isExit(String statement) {
        return statement.equals("exit") || statement.equals("quit");
    }

    /** Felix's commands return their errors as if they were results. */
    static boolean felixFailed(String statement, String result) {
        List<Parser.Executable> parts = new Parser(statement).program().tokens();
        if (parts.size() != 1
                || !(parts.getFirst() instanceof Parser.Statement simple)
                || simple.tokens().isEmpty()) {
            return false;
        }
        String command = simple.tokens().getFirst().toString();
        return command.equals("felix:install")
                ? !result.startsWith("Bundle ID")
                : SILENT.contains(command) && !result.isBlank();
    }
}
