package dev.tensite.core.reuse;

import java.util.ArrayList;
import java.util.List;

/** A maximal run of reusable compute commands, from {@code start} up to but without {@code end}. */
public record Segment(int start, int end) {
    /** All the segments of a call, in order. */
    public static List<Segment> of(List<Command> commands) {
        List<Segment> segments = new ArrayList<>();
        int start = 0;
        for (int position = 0; position <= commands.size(); position++) {
            if (position == commands.size() || !belongs(commands.get(position))) {
                if (start < position) {
                    segments.add(new Segment(start, position));
                }
                start = position + 1;
            }
        }
        return List.copyOf(segments);
    }

    private static boolean belongs(Command command) {
        return command.phase() == Command.Phase.COMPUTE && command.reusable();
    }
}
