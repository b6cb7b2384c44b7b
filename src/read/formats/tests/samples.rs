//! Small files in each format, built in memory.

use std::io::{Cursor, Write};

use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

pub fn zip(members: &[(&str, &[u8])]) -> Vec<u8> {
    let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
    let options = SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
    for (name, content) in members {
        writer.start_file(*name, options).unwrap();
        writer.write_all(content).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

pub const DOCX: &str = r#"<w:document xmlns:w="w"><w:body>
<w:p><w:r><w:t>The River</w:t></w:r></w:p>
<w:p><w:r><w:t xml:space="preserve">The riv</w:t></w:r><w:r><w:rPr><w:vanish/></w:rPr><w:t>secret</w:t></w:r>
<w:r><w:t>er</w:t></w:r><w:r><w:rPr><w:rStyle w:val="Pale"/></w:rPr><w:t>x</w:t></w:r><w:r><w:t>runs</w:t>
<w:footnoteReference w:id="2"/></w:r><w:del><w:r><w:delText>west</w:delText></w:r></w:del>
<w:r><w:t xml:space="preserve"> past the caf&#233; &amp; mill.</w:t></w:r></w:p>
<w:tbl><w:tr><w:tc><w:tcPr><w:shd w:val="clear" w:fill="000080"/></w:tcPr><w:p><w:r><w:rPr>
<w:color w:val="FFFFFF"/></w:rPr><w:lastRenderedPageBreak/><w:t>Depth</w:t></w:r></w:p></w:tc></w:tr></w:tbl>
</w:body></w:document>"#;

pub fn docx(document: &[u8]) -> Vec<u8> {
    let styles = r#"<w:styles><w:style w:styleId="Pale"><w:basedOn w:val="White"/></w:style>
        <w:style w:styleId="White"><w:basedOn w:val="Pale"/><w:rPr><w:color w:val="FEFEFE"/></w:rPr>
        </w:style></w:styles>"#;
    let notes = r#"<w:footnotes><w:footnote w:id="2"><w:p><w:r><w:t>In spring.</w:t></w:r></w:p>
        </w:footnote></w:footnotes>"#;
    zip(&[
        ("[Content_Types].xml", b"<Types/>"),
        ("docProps/app.xml", b"<Properties><Pages>2</Pages></Properties>"),
        ("word/document.xml", document),
        ("word/footnotes.xml", notes.as_bytes()),
        ("word/header1.xml", b"<w:hdr><w:p><w:r><w:t>Header</w:t></w:r></w:p></w:hdr>"),
        ("word/styles.xml", styles.as_bytes()),
    ])
}

pub const ODT: &str = r##"<office:document-content><office:automatic-styles>
<style:style style:name="H"><style:text-properties text:display="none"/></style:style>
<style:style style:name="W"><style:text-properties fo:color="#ffffff"/></style:style>
<style:style style:name="C"><style:table-cell-properties fo:background-color="#000080"/></style:style>
</office:automatic-styles><office:body><office:text><text:h>The River</text:h>
<text:p>The riv<text:span text:style-name="H">secret</text:span>er<text:span text:style-name="W">x</text:span
>runs<text:note><text:note-citation>1</text:note-citation><text:note-body><text:p>In spring.</text:p>
</text:note-body></text:note><text:s text:c="900"/>past the café &amp; mill.<office:annotation>
<text:p>Nice</text:p></office:annotation></text:p><text:soft-page-break/>
<table:table><table:table-row><table:table-cell table:style-name="C"><text:p text:style-name="W">Depth</text:p>
</table:table-cell></table:table-row></table:table></office:text></office:body></office:document-content>"##;

pub fn odt(content: &[u8]) -> Vec<u8> {
    let meta =
        br#"<m><office:meta><meta:document-statistic meta:page-count="2"/></office:meta></m>"#;
    zip(&[("META-INF/manifest.xml", b"<m/>"), ("meta.xml", meta), ("content.xml", content)])
}

pub const RTF: &str = r"{\rtf1\ansi\ansicpg1252{\fonttbl{\f0\fcharset0 Times;}}
{\colortbl;\red255\green255\blue255;\red0\green0\blue128;}{\*\generator Pen}{\header\pard Header\par}
\pard\f0\fs24 The River\par The riv{\v secret}er{\cf1 x}runs{\super\chftn{\*\footnote\pard\plain In spring.}}
 past the caf\u233\'e9 \'26 mill.\par\trowd\clcbpat2\cellx900\pard\intbl{\cf1 Depth}\cell\row}";

pub const HTML: &str = r#"<!DOCTYPE html><html><head><title/>Title</title><style>/* a { */
@media print { p { display: none } } .a, .b { color: #FFF } p .c { display: none } .c { display: block }
</style><script>let x = "<p>";</script></head><body><h1>The River</h1>
<p>The riv<span class="c">secret</span>er<i class="b">x</i>runs<sup><a>1</a></sup><span
role="doc-footnote">In spring.</span>
   past the caf&eacute; &amp; mill.</p>
<table><tr><td style="background: rgb(0, 0, 128)"><font color="white">Depth</font></td></tr></table>"#;

pub fn epub(chapter: &[u8]) -> Vec<u8> {
    let contents = br#"<package><manifest><item id="a" href="../text/one%20two.xhtml"/></manifest>
        <spine><itemref idref="a"/></spine></package>"#;
    zip(&[
        ("META-INF/container.xml", br#"<container><rootfile full-path="book/a.opf"/></container>"#),
        ("book/a.opf", contents),
        ("text/one two.xhtml", chapter),
    ])
}

pub const MARKDOWN: &str = "# The River\n\nThe riv<b hidden>secret</b>er<b style='opacity:0'>x</b>\
    *runs*[^a] past the [café](https://example.org/a) & mill.\n\n[^a]: In spring.\n\n| Depth |\n|--|\n";

pub const LATEX: &str = r"\documentclass{article}\usepackage{xcolor}
\newcommand{\place}{caf\'{e}}\newcommand{\twice}[1]{#1 #1}\title{The River}
\begin{document}\maketitle\label{sec:a}
The riv\iffalse secret\fi{}er\textcolor{white}{x}\emph{runs}\footnote{In spring.} % not {shown
past~the \place{} \& mill\cite[p.~4]{key}.

\begin{tabular}{|l|} Depth \\ \hline \end{tabular}
\end{document}";

/// Operators that draw `lines` in Helvetica, one under another, from a height of `y`.
pub fn pdf_lines(y: u32, size: u32, lines: &[&str]) -> String {
    let shown: String = lines.iter().map(|line| format!("({line}) Tj T* ")).collect();
    format!("BT /F {size} Tf {} TL 72 {y} Td {shown}ET\n", size + 2)
}

/// Operators that cover the page with a picture.
pub const PDF_SCAN: &str = "q 612 0 0 792 0 0 cm /Picture Do Q\n";

/// A PDF with a page for each list of operators. They can use the fonts `F` and `Legacy`, and draw
/// `Picture` and `Form`.
pub fn pdf(pages: &[impl AsRef<[u8]>]) -> Vec<u8> {
    let stream = |entries: &str, data: &[u8]| {
        let head = format!("<< {entries} /Length {} >>\nstream\n", data.len());
        [head.as_bytes(), data, b"\nendstream"].concat()
    };
    let font = |name| {
        format!("<< /Type /Font /Subtype /Type1 /BaseFont /{name} /Encoding /WinAnsiEncoding >>")
    };
    let kids: String = (0..pages.len()).map(|page| format!("{} 0 R ", 7 + 2 * page)).collect();
    let tree = format!(
        "<< /Type /Pages /Kids [{kids}] /Count {} /MediaBox [0 0 612 792] /Resources << \
         /Font << /F 3 0 R /Legacy 4 0 R >> /XObject << /Picture 5 0 R /Form 6 0 R >> >> >>",
        pages.len()
    );
    let form = pdf_lines(400, 12, &["Drawn by a form."]) + "/Form Do";
    let mut objects = vec![
        b"<< /Type /Catalog /Pages 2 0 R >>".to_vec(),
        tree.into(),
        font("Helvetica").into(),
        font("KrutiDev010").into(),
        stream(
            "/Subtype /Image /Width 1 /Height 1 /ColorSpace /DeviceGray /BitsPerComponent 8",
            b"a",
        ),
        stream("/Subtype /Form /BBox [0 0 612 792]", form.as_bytes()),
    ];
    for page in pages {
        let contents = objects.len() + 2;
        objects.push(format!("<< /Type /Page /Parent 2 0 R /Contents {contents} 0 R >>").into());
        objects.push(stream("", page.as_ref()));
    }
    let mut file = b"%PDF-1.4\n".to_vec();
    let mut table = format!("xref\n0 {}\n0000000000 65535 f \n", objects.len() + 1);
    for (number, object) in (1..).zip(&objects) {
        table += &format!("{:010} 00000 n \n", file.len());
        file.extend([format!("{number} 0 obj\n").as_bytes(), object, b"\nendobj\n"].concat());
    }
    let (size, start) = (objects.len() + 1, file.len());
    table += &format!("trailer\n<< /Size {size} /Root 1 0 R >>\nstartxref\n{start}\n%%EOF\n");
    file.extend(table.bytes());
    file
}
