#include "report/html.hpp"

#include <fmt/core.h>

namespace texel::report {
namespace {

// The colours of series are Okabe and Ito's, which stay apart for colour-blind readers.
constexpr std::string_view style_sheet = R"css(
:root { color-scheme: light dark; --ink: #1c2128; --faint: #59636e; --paper: #fff;
  --panel: #f3f5f7; --rule: #d8dee4; --accent: #0072b2; --alarm: #c62828; }
@media screen and (prefers-color-scheme: dark) {
  :root { --ink: #e6edf3; --faint: #9da7b1; --paper: #14181d; --panel: #1f252c;
    --rule: #363e48; --accent: #56b4e9; --alarm: #ff8a80; }
}
.series0 { color: #0072b2; } .series1 { color: #e69f00; } .series2 { color: #009e73; }
.series3 { color: #cc79a7; } .series4 { color: #56b4e9; } .series5 { color: #d55e00; }
.series6 { color: #8c8c8c; } .series7 { color: #b5a800; }
body { max-width: 62rem; margin: 0 auto; padding: 1rem 1rem 3rem; background: var(--paper);
  color: var(--ink); font: 15px/1.5 system-ui, sans-serif; overflow-wrap: anywhere; }
h1 { font-size: 1.7rem; line-height: 1.2; margin: .8rem 0 .3rem; }
h2 { font-size: 1.25rem; margin: 2rem 0 .5rem; border-bottom: 1px solid var(--rule); }
h3 { font-size: 1.05rem; margin: 1.4rem 0 .4rem; }
ul { padding-left: 1.2rem; } li { margin: .3rem 0; }
.verdict, .warning { margin: 1rem 0; padding: .7rem 1rem; background: var(--panel);
  border-left: 4px solid var(--accent); }
.verdict h3 { margin: 0 0 .2rem; font-size: 1.3rem; } .warning { border-color: var(--alarm); }
.note, figcaption, dt { color: var(--faint); } .note, figcaption { font-size: .85rem; }
pre { padding: .7rem 1rem; background: var(--panel); font-size: .85rem; white-space: pre-wrap;
  tab-size: 4; }
dl { display: grid; grid-template-columns: auto 1fr; gap: .2rem 1rem; } dd { margin: 0; }
dt { white-space: nowrap; }
details { margin: .5rem 0; } summary { cursor: pointer; color: var(--accent); }
.table { overflow-x: auto; margin: .6rem 0; }
table { border-collapse: collapse; font-size: .85rem; font-variant-numeric: tabular-nums; }
th, td { padding: .2rem .6rem; border-bottom: 1px solid var(--rule); text-align: left;
  white-space: nowrap; }
.number { text-align: right; }
figure { margin: .8rem 0; }
img { display: block; max-width: 100%; image-rendering: pixelated; outline: 1px solid var(--rule);
  background: repeating-conic-gradient(#ccc 0 25%, #fff 0 50%) 0 0 / 16px 16px; }
.gallery { display: flex; flex-wrap: wrap; gap: 0 1rem; }
.gallery figure { flex: 0 1 min-content; } .gallery img { max-width: calc(100vw - 2rem); }
.columns { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(24rem, 100%), 1fr)); }
.legend { display: flex; flex-wrap: wrap; gap: 0 1rem; margin: .4rem 0; font-size: .85rem; }
.legend i { display: inline-block; width: .7rem; height: .7rem; margin-right: .3rem;
  background: currentColor; }
.bars { display: grid; grid-template-columns: auto 1fr auto; gap: 0 .6rem; align-items: center;
  font-size: .85rem; font-variant-numeric: tabular-nums; }
.bars svg { width: 100%; height: 13px; } rect, circle { fill: currentColor; }
.plot { padding: .6rem 2.2rem 2.8rem 3.2rem; }
.plot svg { display: block; width: 100%; height: 15rem; overflow: visible; }
line { stroke: currentColor; stroke-width: 2; } .grid { color: var(--rule); stroke-width: 1; }
text { fill: var(--faint); font-size: 12px; }
@media screen and (max-width: 40rem) {
  .bars { grid-template-columns: 1fr auto; grid-auto-flow: dense; }
  .bars svg { grid-column: 1 / -1; height: 9px; margin-bottom: .3rem; }
  .bars span:nth-of-type(even) { text-align: right; }
}
@page { margin: 16mm; }
@media print {
  :root { color-scheme: light; print-color-adjust: exact; }
  body { max-width: none; padding: 0; }
  h2, h3, summary { break-after: avoid; }
  figure, tr, .bars, .verdict, .warning { break-inside: avoid; }
  pre { orphans: 6; widows: 6; }
  .table { overflow: visible; } img { outline: none; }
}
)css";

} // namespace

std::string page(std::string_view title, const Html& body, std::string_view more_style) {
  return fmt::format(R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{0}</title>
<style>{1}{3}</style>
</head>
<body>
<h1>{0}</h1>
{2}
</body>
</html>
)",
                     Html(title).markup(), style_sheet, body.markup(), more_style);
}

} // namespace texel::report
