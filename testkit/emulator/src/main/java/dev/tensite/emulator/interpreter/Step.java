package dev.tensite.emulator.interpreter;

/** What an instruction does, for the threads that execute it. There is at least one. */
interface Step {
    void run(Block block, Lanes lanes);

    /** A step that computes one register from one to three operands. */
    static Step of(Scalar scalar, int result, int... operands) {
        Loop loop = Loop.over(scalar);
        int a = operands[0];
        int b = operands.length > 1 ? operands[1] : a;
        int c = operands.length > 2 ? operands[2] : a;
        return (block, lanes) -> {
            long[] first = block.read(a, lanes);
            long[] second = block.read(b, lanes);
            long[] third = block.read(c, lanes);
            loop.apply(block.write(result, lanes), first, second, third, lanes.runs());
        };
    }

    default Step andThen(Step next) {
        return (block, lanes) -> {
            run(block, lanes);
            next.run(block, lanes);
        };
    }
}
