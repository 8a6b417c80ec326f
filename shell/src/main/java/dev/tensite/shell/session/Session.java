package dev.tensite.shell.session;

import java.io.PrintWriter;
import java.util.List;

/** One operator's conversation with a runtime, in this process or another. It runs one script at a time. */
public interface Session extends AutoCloseable {
    /** The status of a script that asked to leave the shell. */
    int EXIT = -1;

    /** Runs commands separated by {@code ;} until one fails, and returns that one's status, or 0. */
    int execute(String script, PrintWriter out, PrintWriter err);

    /** What the last of these words, which may be empty, could become. */
    List<String> complete(List<String> words);

    /** Interrupts the script that is running, if one is. Any thread may call this. */
    void interrupt();

    @Override
    void close();
}
