package dev.landfall.source.file.format;

import dev.landfall.util.Names;
import dev.landfall.util.TempFolder;
import java.io.BufferedOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.regex.Pattern;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;
import javax.xml.stream.XMLStreamException;
import org.dhatim.fastexcel.reader.ReadableWorkbook;
import org.dhatim.fastexcel.reader.ReadingOptions;

/** Opens Excel workbooks with fastexcel, by way of a copy in {@link PlainXml}. */
final class Workbooks {
    /** A workbook's texts are in one list, which must be held in memory. */
    private static final long MOST_TEXT_BYTES = 64L << 20;

    private static final Pattern COPIED_PLAINLY =
            Pattern.compile("(?i)(.*/)?(worksheets/[^/]*|(sheet|workbook|styles)[^/]*)\\.xml");

    private Workbooks() {}

    static Path plainCopy(Path file, TempFolder temp) throws IOException {
        Path copy = temp.newFile();
        try (ZipFile zip = new ZipFile(file.toFile());
                ZipOutputStream out = new ZipOutputStream(new BufferedOutputStream(Files.newOutputStream(copy)))) {
            measure(zip, Files.size(file));
            if (zip.getEntry("xl/workbook.bin") != null || zip.getEntry("mimetype") != null) {
                throw new BadFileException("This is an .xlsb or OpenDocument file. Save it as .xlsx.");
            }
            out.setLevel(Deflater.NO_COMPRESSION);
            for (ZipEntry part : zip.stream().toList()) {
                String name = part.getName().replace('\\', '/');
                out.putNextEntry(new ZipEntry(name));
                try (InputStream in = zip.getInputStream(part)) {
                    if (COPIED_PLAINLY.matcher(name).matches()) {
                        PlainXml.copy(in, out);
                    } else {
                        in.transferTo(out);
                    }
                }
            }
        } catch (ZipException | EOFException | XMLStreamException e) {
            throw isOfficeBinary(file)
                    ? new BadFileException("It has a password, or is an old .xls file. Save it as .xlsx without one.")
                    : damaged(0);
        }
        return copy;
    }

    private static boolean isOfficeBinary(Path file) throws IOException {
        try (InputStream in = Files.newInputStream(file)) {
            return HexFormat.of().formatHex(in.readNBytes(4)).equals("d0cf11e0");
        }
    }

    /** Unpacks every part once, since the sizes that a zip states need not be true. */
    private static void measure(ZipFile zip, long packedBytes) throws IOException {
        long total = 0;
        for (ZipEntry part : zip.stream().toList()) {
            long bytes = Limits.unpack(zip.getInputStream(part), OutputStream.nullOutputStream(), packedBytes);
            total += bytes;
            Limits.checkRatio(total, packedBytes);
            if (bytes > MOST_TEXT_BYTES && part.getName().contains("sharedStrings")) {
                throw new BadFileException("The workbook has over 64 MiB of distinct text. Save it as CSV.");
            }
        }
    }

    /** Small exporters write no styles. */
    static ReadableWorkbook open(Path copy) throws IOException {
        try (ZipFile zip = new ZipFile(copy.toFile())) {
            boolean styled =
                    zip.stream().anyMatch(part -> Names.fold(part.getName()).matches(".*styles[^/]*\\.xml"));
            return new ReadableWorkbook(copy.toFile(), new ReadingOptions(styled, true));
        }
    }

    static BadFileException damaged(long line) {
        return new BadFileException(line, "This is not a whole .xlsx workbook. Save it again in that format.");
    }
}
