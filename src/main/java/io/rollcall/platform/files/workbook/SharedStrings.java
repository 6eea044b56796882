package io.rollcall.platform.files.workbook;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rollcall.platform.errors.TooLarge;
import io.rollcall.platform.files.bytes.ZipArchive;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;

/** A workbook's texts, which its cells give by number. A million ids would fill the heap, so they lie in mapped files. */
final class SharedStrings implements Closeable {
    private final List<FileChannel> files = new ArrayList<>();
    private ByteBuffer texts = ByteBuffer.allocate(0);
    /** Text i ends where text i + 1 begins. */
    private ByteBuffer ends = ByteBuffer.allocate(0);

    void load(XmlPart xml) {
        try {
            DataOutputStream textFile = newFile();
            DataOutputStream endFile = newFile();
            while (xml.find("si", "sst")) {
                textFile.write(xml.content("si").getBytes(UTF_8));
                endFile.writeInt(textFile.size());
                if (Math.max(textFile.size(), endFile.size()) == Integer.MAX_VALUE) {
                    throw new TooLarge("the workbook has over 2 GiB of text; save the sheet as CSV");
                }
            }
            textFile.flush();
            endFile.flush();
            texts = files.get(0).map(FileChannel.MapMode.READ_ONLY, 0, textFile.size());
            ends = files.get(1).map(FileChannel.MapMode.READ_ONLY, 0, endFile.size());
        } catch (IOException e) {
            throw ZipArchive.noRoom(e);
        }
    }

    String get(int index) {
        if (index < 0 || index >= ends.capacity() / Integer.BYTES) {
            throw XmlPart.damaged();
        }
        int from = index == 0 ? 0 : ends.getInt((index - 1) * Integer.BYTES);
        byte[] text = new byte[ends.getInt(index * Integer.BYTES) - from];
        texts.get(from, text);
        return new String(text, UTF_8);
    }

    @Override
    public void close() throws IOException {
        for (FileChannel file : files) {
            try (file) {
                // A mapping would hold on to the disk until it is collected.
                file.truncate(0);
            }
        }
    }

    private DataOutputStream newFile() throws IOException {
        Path path = Files.createTempFile("rollcall-import", ".texts");
        FileChannel file = FileChannel.open(
                path, StandardOpenOption.READ, StandardOpenOption.WRITE, StandardOpenOption.DELETE_ON_CLOSE);
        files.add(file);
        return new DataOutputStream(new BufferedOutputStream(Channels.newOutputStream(file), 64 * 1024));
    }
}
