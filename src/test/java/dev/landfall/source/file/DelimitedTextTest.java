package dev.landfall.source.file;

import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.support.OnFolder;
import dev.landfall.support.Result;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** In the files, a slash is a line break, an arrow a tab and a backtick a double quote. Rows are joined by slashes too. */
class DelimitedTextTest extends OnFolder {
    private Result run(String content, String options) {
        drop("a.csv", content.replace('/', '\n').replace('→', '\t'));
        return route((options == null || !options.contains("keys") ? "appendOnly: true, " : "")
                        + requireNonNullElse(options, ""))
                .execute("run");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '§', quoteCharacter = '~', textBlock = """
            id→item→n/1→`Kit→5/2→plain→6/3→24`→7 §             § line 2, column 2: A quote here runs over 3 lines that look like rows
            id,item/1,`Kit/2,24`/3,x            §             § set quote: none
            id,item,n/1,`Kit,5/2,x,24`          §             § A quote in it runs over several lines
            id,t/1,`say \\`hi\\` now`           §             § set escape
            supplier/Alder/Birch/Cedar, Inc.    §             § line 4, column 2
            supplier/Alder/Cedar, Oak, Inc.     §             § line 3, column 3
            supplier/Alder//Cedar,Inc           §             § line 4, column 2
            name/Doe, Jo, Jr/Roe, Al, Sr        §             § line 2, column 3
            name/Al/Bo/A,B,C/D,E,F              §             § line 4, column 3
            street/Main St, Annex/High St, 12   §             § line 2, column 2
            Alder,Oslo/Birch,Bergen/Cedar,Oslo  §             § line 1: This line looks like data
            AB-1,Oslo/CD-22,Bergen              §             § set headerRow: 0
            Al,al@example.com/Bo,none           §             § set headerRow: 0
            id,a;b,c/1,x;y,z                    §             § Both ';' and ',' divide every row evenly
            name,n/A,10.5/B,20/Total,30.5       §             § line 4: This looks like a totals row
            name;n/A;1.000,5/B;20/Summe:;1.020,5 §            § totalsRow: skip
            id,name,n/1,A,1/2,B,2/Yhteensä,,3   §             § totals row
            id,name,n/1,A,1/2,B,2/,,3           §             § totals row
            id,name,n/a,A,1/EU total,,1/b,B,2   §             § line 3: This looks like a totals row
            id,item,n/1,`Kit,5/2, x,6/3,24`,7    §             § set quote: none
            id, item, n/1, `Kit, 5/2, 24`, 7    §             § set quote: none
            id|item|n/1|`Kit| 5/2| 24`|7        §             § set quote: none
            id,item,n/1,`Kit,5/2,``,6/3,24`,7   §             § set quote: none
            id→item→n/1→`Kit→5/2→x/3→24`→7      §             § set quote: none
            2,b,/3,,/id,name,n/4,d,40           § keys: id    § line 1: This line is above the header, but looks like data
            Al,,/Bo,,/Cy,red,big/Di,blue,small  §             § line 3: The lines above this one may be a title
            item,colour,size,/Shirt,red,XL,check/Shoe,black,42,/Boot,tan,44, § § line 2, column 4
            Account,Main/id,n/1,10/2,20         §             § line 2: This line too looks like a header
            Al,2019/Bo,2020/Cy,2021             §             § line 1: This line looks like data
            Al,null/Bo,20/Cy,30                 §             § line 1: This line looks like data
            day,name,n/2026-01-01,A,1/2026-01-01,B,2/2026-01-01,Total,3 § § line 4: This looks like a totals row
            name,cur,n/A,EUR,1/B,EUR,2/Total,EUR,3 §          § totals row
            name,n/A,$1/B,$2/*** TOTAL ***,$3   §             § totals row
            name,n/A,1/B,2/合計,3                §             § totals row
            name,city,n/Shell,Hague,10/Total Energies,,55 § totalsRow: skip § line 3: This may be a totals row or data
            name,note,n/A,x,10/B,y,20/C,,30     § totalsRow: skip § line 4: This may be a totals row or data
            name,n/A,1/B,2/Subtotal,3/C,4       §             § line 4: This looks like a totals row
            """)
    void refusesWhatCouldBeMisread(String content, String options, String words) {
        run(content, options).fails(1, words);

        assertThat(project.landed().files()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '§', quoteCharacter = '~', textBlock = """
            id→item/1→`Kit/2→24`                 § quote: none               § 1|`Kit/2|24`
            id,item/1,`Kit/2,24`                 § quote: '"'                § 1|Kit/2,24
            id,t/1,`Mill Lane/Bergen, Norway`    §                           § 1|Mill Lane/Bergen, Norway
            id,t/1,'a,b ''c'''                   § quote: "'"                § 1|a,b 'c'
            id,t/1,`say \\`hi\\`, C:\\\\n\\x`    § escape: '\\'              § 1|say `hi`, C:\\n\\x
            id→t→u/1→a\\tb\\nc\\\\→\\N/2→`→a\\→b § escape: '\\', quote: none § 1|a→b/c\\|NULL/2|`|a→b
            id,a;b,c/1,x;y,z                     § keys: id                  § 1|x;y|z
            id,a;b,c/1,x;y,z                     § delimiter: ';'            § 1,x|y,z
            name;amount, EUR/A;1,5               §                           § A|1.5
            Stock list/code,n/A,1/B,2            §                           § A|1/B|2
            Stock list,/code,name/A,x            §                           § A|x
            Staff/name,city,team/Al,Oslo,x       §                           § Al|Oslo|x
            name,n/A,10/B,20/Total,30            § totalsRow: skip           § A|10/B|20
            name,n/A,10/B,20/Total,30            § totalsRow: keep           § A|10/B|20/Total|30
            name,n/A,1/B,2/Total,3/C,4/Total,4/Grand total,7 § totalsRow: skip § A|1/B|2/C|4
            name,n/BP,5/Total,5/Shell,2          §                           § BP|5/Total|5/Shell|2
            company,n/Shell,10/BP,20/Total,25    §                           § Shell|10/BP|20/Total|25
            Sales, January/id,name,n/1,a,10      §                           § 1|a|10
            Report:,Sales/By:,Al/id,name,n/1,a,2 §                           § 1|a|2
            r,name,n/N,A,1/N,Subtotal,1/S,B,2    § totalsRow: skip           § N|A|1/S|B|2
            id,kind,n/1,Total,5/2,Part,9/3,Total,2 §                         § 1|Total|5/2|Part|9/3|Total|2
            sku,n/A,none/B,10                    §                           § A|none/B|10
            id,t,u/1,`\\N`,\\N/2,x\\Ny,\\\\N § escape: '\\'             § 1|\\N|NULL/2|x\\Ny|\\N
            id,n/1,5/\uFEFF`id`,n/2,6              §                           § 1|5/2|6
            bill,field,n/1,subtotal,10/1,tax,2/2,subtotal,30 § totalsRow: skip § 1|subtotal|10/1|tax|2/2|subtotal|30
            id,loss,n/1,Part,1/2,Part,1/3,Total,2/4,Part,1 §                 § 1|Part|1/2|Part|1/3|Total|2/4|Part|1
            student,score/Al,absent/Bo,71        §                           § Al|absent/Bo|71
            q,Yes,null/a,1,2                     §                           § a|1|2
            2024-01-31,Daily,/id,name,n/1,a,2    §                           § 1|a|2
            id,t,n/1,`Hi,//Thanks,`,3            §                           § 1|Hi,//Thanks,|3
            id,t/1,`Call/it is 1,200`            §                           § 1|Call/it is 1,200
            id,n/1,1.000                         § types: {n: long}          § 1|1
            name,n/A,1/B,2/C,3                   §                           § A|1/B|2/C|3
            item,t/1.1,a/1.10,b                  § keys: item                § 1.1|a/1.10|b
            id,price/1,1.10/2,1.5                § keys: id                  § 1|1.1/2|1.5
            """)
    void lands(String content, String options, String expected) {
        run(content, options).ok();

        List<String> rows = content.startsWith("item") ? project.rows() : rows();
        assertThat(String.join("/", rows).replace('\n', '/').replace('\t', '→').replace('"', '`'))
                .isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '§', quoteCharacter = '~', textBlock = """
            Alder,Oslo/Birch,Bergen        § line 1 was taken for the header, though it is text like the rows below it
            id,n/1,5/2,about 6             § Column 'n' lands as text, because of line 3 of a.csv
            id,n/1,none/2,5/3,6            § list it in nullValues
            id,n/1,$5/2,$6.50              § a unit, a currency or unusual digits
            id,n/1,0.25/2,3.33333333333333E-5 § too many digits
            id,n/1,-/2,none/3,null/4,5/5,6  § list it in nullValues
            id,n/1,/2,                     § Column 'n' has no value yet
            id,n/1,5/2,2026-01-01          § of another kind
            """)
    void saysWhatItHasGuessed(String content, String note) {
        assertThat(run(content, null).ok().out()).contains(note);
    }

    @Test
    void saysNothingOfOrdinaryText() {
        assertThat(run("id,name,code/1,Al,A7/2,Bo,12/3,Cy,B9", null).ok().out().lines())
                .hasSize(2);
    }

    @Test
    void saysWhichFileMadeAColumnOfNumbersText() {
        drop("0.csv", "id,n\n1,5");

        assertThat(run("id,n/2,unknown", null).ok().out())
                .contains("Column 'n' lands as text, because of line 2 of a.csv");
    }

    @Test
    void aKeyThatDiffersOnlyInItsZerosReplacesNoOther() {
        run("item,t/1.1,a/1.2,b", "keys: item").ok();
        drop("b.csv", "item,t\n1.10,c");

        project.execute("run").fails(1, "value '1.10': this looks like a code");

        assertThat(rows()).containsExactly("1.1|a", "1.2|b");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void remembersADecimalComma(boolean inOneRun) {
        drop("a.tsv", "id\tn\n1\t3,75");
        route("keys: id");
        if (!inOneRun) {
            project.land();
        }
        drop("b.tsv", "id\tn\n2\t800\n3\t1.250");

        project.execute("run").fails(1, "b.tsv, line 3, column 'n'", "decimalSeparator");
        route("keys: id, decimalSeparator: ','").land();

        assertThat(rows()).containsExactly("1|3.75", "2|800", "3|1250");
    }

    @Test
    void warnsOfEarlierFractionsOnceADecimalCommaShows() {
        drop("a.tsv", "id\tn\n1\t1.250");
        route("keys: id").land();
        drop("b.tsv", "id\tn\n2\t3,75");

        assertThat(project.land().out()).contains("in earlier files were read as fractions");
        project.execute("compare").ok();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '§', textBlock = """
        id;n;version/1;1.234,50;2,5 § id;n;version/2;1.234;2.1 § keys: id
        id,n/1,850                  § id,n/2,1.000             § keys: id
        id,n/1,`1,5`                § id,n/1,1.234             § writeMode: overwrite
        """)
    void aLaterFileDoesNotTurnThousandsIntoAFraction(String first, String second, String options) {
        drop("a.csv", first.replace('/', '\n'));
        route(options).land();
        drop("a.csv", second.replace('/', '\n'));

        project.execute("run").fails(1, "column 'n'", "decimalSeparator");
    }

    @Test
    void aFoldersValueIsNeitherLostNorTakenForAHeader() {
        drop("v=1.1/a.jsonl", "{`id`: 1}\n{`id`: 2, `v`: `own`}\n{`id`: 3}");
        drop("v=1.10/b.jsonl", "{`id`: 4}");
        drop("v=1.10/_metadata", "PAR1");
        route("appendOnly: true, include: '**'").land();
        assertThat(project.rows()).containsExactly("1|1.1", "2|own", "3|1.1", "4|1.10");

        drop("v=2/c.csv", "Bo,Paris\nCy,Rome");
        project.execute("run").fails(1, "none of the table's columns");
    }
}
