package dev.tensite.cpu.window;

import java.util.List;

/** Positions of a window, as lines along the last axis. Finds the taps that a whole line has along the other axes. */
final class Lines {
    private final Slide[] outer;
    final Slide inner;

    /** Lines in all. */
    final int count;

    /** Taps along the other axes. */
    final int outerTaps;

    Lines(List<Slide> slides) {
        outer = slides.subList(0, slides.size() - 1).toArray(new Slide[0]);
        inner = slides.getLast();
        int lines = 1;
        int taps = 1;
        for (Slide slide : outer) {
            lines *= slide.positions();
            taps *= slide.size();
        }
        count = lines;
        outerTaps = taps;
    }

    /** Stands for a tap that lies in the padding. */
    static final int OUTSIDE = Integer.MIN_VALUE;

    /** Where in memory one of a line's outer taps, counted in row-major order, has index 0 of the last axis. */
    int offset(int line, int tap) {
        int offset = 0;
        int lineRest = line;
        int tapRest = tap;
        for (int axis = outer.length - 1; axis >= 0; axis--) {
            Slide slide = outer[axis];
            int index = slide.origin(lineRest % slide.positions()) + tapRest % slide.size() * slide.dilation();
            if (index < 0 || index >= slide.extent()) {
                return OUTSIDE;
            }
            offset += index * slide.stride();
            lineRest /= slide.positions();
            tapRest /= slide.size();
        }
        return offset;
    }
}
