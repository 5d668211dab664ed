package mqsh.cli.resident;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import org.jspecify.annotations.Nullable;

/** A launcher's standard input. It is opened only for a command that reads it, and such a command reads all of it. */
final class CallerInput extends InputStream {
    private final LauncherConnection launcher;
    private final Caller caller;

    /** A channel, because closing one ends a read that is blocked. */
    private volatile @Nullable FileChannel channel;

    private boolean isFile;

    CallerInput(LauncherConnection launcher, Caller caller) {
        this.launcher = launcher;
        this.caller = caller;
    }

    void open() throws IOException {
        Descriptor source = caller.descriptor(LauncherConnection.IN);
        isFile = source.type() == Descriptor.Type.FILE;
        boolean opens = isFile
                ? PlainFiles.isSmall(Files.size(source.path()))
                : source.type() == Descriptor.Type.PIPE || source.type() == Descriptor.Type.NULL;
        Declined.unless(opens && source.isReadable(), "its input");
        FileChannel opened = FileChannel.open(source.path());
        channel = opened;
        if (isFile) {
            opened.position(source.position());
        }
    }

    @Override
    public int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
    }

    @Override
    public int read(byte[] bytes, int offset, int length) throws IOException {
        FileChannel open = opened();
        int count = open.read(ByteBuffer.wrap(bytes, offset, length));
        if (count < 0 && isFile) {
            launcher.skipInput(open.position());
        } else if (count < 0) {
            // If Ctrl-C ended the pipe's writer, the signal must arrive before the partial input is treated as
            // complete.
            launcher.ping();
        }
        return count;
    }

    @Override
    public int available() throws IOException {
        opened();
        return 0;
    }

    private FileChannel opened() throws IOException {
        FileChannel open = channel;
        if (open == null) {
            throw new IOException("the resident process did not expect this. Set MQSH_RESIDENT=off");
        }
        return open;
    }

    @Override
    public void close() throws IOException {
        FileChannel open = channel;
        if (open != null) {
            open.close();
        }
    }
}
