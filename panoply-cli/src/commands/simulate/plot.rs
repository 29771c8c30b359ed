//! Draws the results as an SVG picture, with a panel for each record.

use std::collections::BTreeMap;
use std::error::Error;
use std::ops::Range;
use std::path::Path;

use gameplay_tags::__private::printable;
use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};
use unicode_width::UnicodeWidthStr;

use super::Stop;
use super::results::{Results, Row, rounded};
use super::summary::Summary;
use crate::report::counted;
use crate::scenario::{ErrorKind, Failure};

type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;
type Drawn = Result<(), Box<dyn Error>>;

const FONT: &str = "sans-serif";
/// The width of a panel without its names, in pixels.
const WIDTH: u32 = 720;
/// The height of a bar, or of a line of the legend.
const LINE: u32 = 22;
/// The room above a chart for its title, and that below it for its axis.
const ABOVE: u32 = 44;
const BELOW: u32 = 56;
/// More bands than this hide each other, so the spread is then drawn as whiskers.
const MOST_BANDS: usize = 6;
/// Past this, the arithmetic of an axis would overflow.
const LARGEST: f64 = 1e150;

const GRID: RGBColor = RGBColor(228, 228, 228);
const COLORS: [RGBColor; 10] = [
    RGBColor(0, 107, 184),
    RGBColor(232, 119, 0),
    RGBColor(0, 148, 84),
    RGBColor(208, 36, 44),
    RGBColor(136, 84, 200),
    RGBColor(128, 80, 48),
    RGBColor(228, 96, 180),
    RGBColor(56, 56, 56),
    RGBColor(164, 164, 0),
    RGBColor(0, 180, 204),
];

pub(super) fn write(results: &Results, path: &Path) -> Result<(), Stop> {
    if results.records.is_empty() {
        return Err(Stop::wrong_call("there is nothing to plot, as no run has a `record`".into()));
    }
    let mut svg = String::new();
    let written = Plot::of(results).draw(&mut svg).and_then(|()| Ok(std::fs::write(path, svg)?));
    written.map_err(|error| {
        Failure::new(ErrorKind::Io, format!("{} cannot be written: {error}", path.display())).into()
    })
}

struct Plot<'a> {
    results: &'a Results,
    /// The place and the numbers of the variable that goes across. Without one there are bars.
    across: Option<(usize, &'a [f64])>,
    /// The name and the rows of each line or bar.
    series: Vec<(String, Vec<&'a Row>)>,
}

impl<'a> Plot<'a> {
    fn of(results: &'a Results) -> Self {
        let variables = || results.variables.iter().enumerate();
        let across = variables().rev().find_map(|(at, it)| Some((at, it.numbers.as_deref()?)));
        let others = || variables().filter(|(at, _)| across.is_none_or(|it| it.0 != *at));
        let name = |row: &Row| {
            let parts = others().map(|(at, it)| match &it.words[row.choices[at]] {
                word if it.numbers.is_some() => format!("{} {word}", it.name),
                word => word.clone(),
            });
            legible(&Vec::from_iter(parts).join(", "))
        };
        let (mut series, mut places) = (Vec::new(), BTreeMap::new());
        for row in &results.rows {
            let key = Vec::from_iter(others().map(|(at, _)| row.choices[at]));
            let place = *places.entry(key).or_insert_with(|| {
                series.push((name(row), Vec::new()));
                series.len() - 1
            });
            series[place].1.push(row);
        }
        Self { results, across, series }
    }

    /// The room that the longest name takes. No font is at hand to measure it with.
    fn names_width(&self) -> u32 {
        self.series.iter().map(|it| it.0.width()).max().unwrap_or(0) as u32 * 8
    }

    fn draw(&self, svg: &mut String) -> Drawn {
        let Results { records, seeds, .. } = self.results;
        let least = if self.across.is_some() { 320 } else { 90 };
        let height = (self.series.len() as u32 * LINE).max(least) + ABOVE + BELOW;
        let size = (WIDTH + self.names_width() + 60, height.saturating_mul(records.len() as u32));
        let picture = SVGBackend::with_string(svg, size).into_drawing_area();
        picture.fill(&WHITE)?;
        for (record, panel) in picture.split_evenly((records.len(), 1)).iter().enumerate() {
            let (name, seeds) = (legible(&records[record]), counted(*seeds as usize, "seed"));
            let title = format!("{name}: mean ± standard deviation of {seeds}");
            panel.draw_text(&title, &(FONT, 21).into(), (16, 12))?;
            match self.across {
                Some(across) => self.lines(panel, record, across)?,
                None => self.bars(panel, record)?,
            }
        }
        Ok(picture.present()?)
    }

    /// The ends of each row's spread.
    fn extremes(&self, record: usize) -> impl Iterator<Item = f64> {
        self.results.rows.iter().flat_map(move |row| spread(&row.summaries[record]))
    }

    fn lines(&self, panel: &Area<'_>, record: usize, (across, numbers): (usize, &[f64])) -> Drawn {
        let has_legend = self.results.variables.len() > 1;
        let (left, legend) = panel.split_horizontally(WIDTH + if has_legend { 0 } else { 40 });
        let numbers = Vec::from_iter(numbers.iter().map(|it| it.clamp(-LARGEST, LARGEST)));
        let (xs, ys) = (axis(numbers.iter().copied()), axis(self.extremes(record)));
        let digits =
            [ys.start, ys.end].map(|it| rounded(it, 3).len()).into_iter().fold(0, usize::max);
        let mut chart = ChartBuilder::on(&left)
            .margin_top(ABOVE)
            .margin_left(8)
            .margin_right(16)
            .x_label_area_size(BELOW)
            .y_label_area_size(44 + 8 * digits as u32)
            .build_cartesian_2d(xs, ys)?;
        let is_whole = numbers.iter().all(|it| it.fract() == 0.0);
        chart
            .configure_mesh()
            .max_light_lines(0)
            .bold_line_style(GRID)
            .label_style((FONT, 16))
            .axis_desc_style((FONT, 18))
            .x_label_formatter(&|x| {
                if is_whole && tick(x).contains('.') { String::new() } else { tick(x) }
            })
            .y_label_formatter(&tick)
            .x_desc(legible(&self.results.variables[across].name))
            .y_desc(legible(&self.results.records[record]))
            .draw()?;

        for (number, (name, rows)) in self.series.iter().enumerate() {
            let point = |row: &&Row| (numbers[row.choices[across]], spread(&row.summaries[record]));
            let mut points = Vec::from_iter(rows.iter().map(point));
            points.sort_by(|a, b| a.0.total_cmp(&b.0));
            let edge = |which: usize| points.iter().map(move |(x, ys)| (*x, ys[which]));
            let color = COLORS[number % COLORS.len()];
            if self.series.len() <= MOST_BANDS && points.len() > 1 {
                let band = Vec::from_iter(edge(0).chain(edge(2).rev()));
                chart.draw_series([Polygon::new(band, color.mix(0.13))])?;
            } else {
                let whisker = |(low, high)| PathElement::new([low, high], color.mix(0.45));
                chart.draw_series(edge(0).zip(edge(2)).map(whisker))?;
            }
            let (x, y) = panel.get_base_pixel();
            let pixels = edge(1).map(|it| chart.backend_coord(&it)).map(|it| (it.0 - x, it.1 - y));
            line(panel, &Vec::from_iter(pixels), number)?;
            if has_legend {
                let y = (ABOVE + LINE * number as u32 + LINE / 2) as i32;
                line(&legend, &[(4, y), (36, y)], number)?;
                legend.draw_text(name, &label(HPos::Left), (46, y))?;
            }
        }
        Ok(())
    }

    /// The bars lie on their sides, so that each has room for its name.
    fn bars(&self, panel: &Area<'_>, record: usize) -> Drawn {
        let mut chart = ChartBuilder::on(panel)
            .margin_top(ABOVE)
            .margin_left(self.names_width() + 28)
            .margin_right(32)
            .x_label_area_size(BELOW)
            .build_cartesian_2d(
                axis(self.extremes(record).chain([0.0])),
                0.0..self.series.len() as f64,
            )?;
        chart
            .configure_mesh()
            .disable_y_mesh()
            .max_light_lines(0)
            .bold_line_style(GRID)
            .label_style((FONT, 16))
            .axis_desc_style((FONT, 18))
            .x_labels(8)
            .x_label_formatter(&tick)
            .x_desc(legible(&self.results.records[record]))
            .draw()?;
        for (number, (name, rows)) in self.series.iter().rev().enumerate() {
            let ([low, mean, high], y) = (spread(&rows[0].summaries[record]), number as f64 + 0.5);
            let bar =
                Rectangle::new([(0.0, y - 0.36), (mean, y + 0.36)], COLORS[0].mix(0.6).filled());
            chart.draw_series([bar])?;
            chart.draw_series([ErrorBar::new_horizontal(y, low, mean, high, BLACK.filled(), 6)])?;
            let y = chart.backend_coord(&(0.0, y)).1 - panel.get_base_pixel().1;
            panel.draw_text(name, &label(HPos::Right), (self.names_width() as i32 + 20, y))?;
        }
        Ok(())
    }
}

/// Once the colours run out, lines are dashed and their dots hollow.
fn line(area: &Area<'_>, pixels: &[(i32, i32)], number: usize) -> Drawn {
    let (color, lap) = (COLORS[number % COLORS.len()], number / COLORS.len());
    let stroke = color.stroke_width(2);
    match [None, Some(7), Some(2)][lap % 3] {
        None => area.draw(&PathElement::new(pixels, stroke))?,
        Some(dash) => {
            area.draw(&plotters::element::DashedPathElement::new(pixels.to_vec(), dash, 4, stroke))?
        }
    }
    // Many dots would run together.
    for &pixel in pixels.iter().filter(|_| pixels.len() <= 50) {
        area.draw(&Circle::new(pixel, 3, if lap == 0 { color } else { WHITE }.filled()))?;
        area.draw(&Circle::new(pixel, 3, color))?;
    }
    Ok(())
}

fn label(side: HPos) -> TextStyle<'static> {
    TextStyle::from((FONT, 16)).pos(Pos::new(side, VPos::Center))
}

/// The mean, between the numbers that are one standard deviation from it.
fn spread(summary: &Summary) -> [f64; 3] {
    let (mean, sd) = (summary.mean(), summary.sd());
    [mean - sd, mean, mean + sd]
        .map(|it| if it.is_nan() { 0.0 } else { it.clamp(-LARGEST, LARGEST) })
}

/// A range with some room around the numbers, even if they are all alike.
fn axis(numbers: impl Iterator<Item = f64>) -> Range<f64> {
    let (low, high) =
        numbers.fold((f64::MAX, f64::MIN), |(low, high), it| (low.min(it), high.max(it)));
    let size = low.abs().max(high.abs());
    let is_flat = high - low <= (size * 1e-9).max(1.0 / LARGEST);
    let room = if is_flat { (size * 0.1).max(1.0) } else { (high - low) * 0.03 };
    low - room..high + room
}

fn tick(number: &f64) -> String {
    rounded(*number, 11)
}

/// The SVG's writer escapes markup, but not the characters that XML cannot hold.
fn legible(name: &str) -> String {
    printable(name).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
}
