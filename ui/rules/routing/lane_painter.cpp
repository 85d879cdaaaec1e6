#include "ui/rules/routing/lane_painter.h"

#include "ui/theme/icons.h"
#include "ui/widgets/helpers.h"
#include "ui/widgets/note_list.h"

#include <QPainter>

namespace busbar::ui {
namespace {

constexpr int laneMargin = 12;
constexpr int boxGap = 26;

QString fateOfUnmatched(UnmatchedPolicy policy)
{
    return policy == UnmatchedPolicy::Reject ? Lanes::tr("Send refused") : Lanes::tr("Dropped");
}

} // namespace

LaneLayout::LaneLayout(const Lanes& lanes, const QRect& lane) : lane(lane), trunk(lane.left() + laneMargin + 15)
{
    const int inset = isCompact(lanes) ? 2 : 5;
    const QRect room = lane.adjusted(laneMargin + 32, inset, -laneMargin, -inset);
    const int forwardWidth = lanes.hasForwards() ? room.width() * 21 / 100 : 0;
    const int subscriptionWidth = room.width() * (lanes.hasForwards() ? 27 : 32) / 100;
    const int right = room.right() + 1 - (lanes.hasForwards() ? forwardWidth + boxGap : 0);
    forward = {right + boxGap, room.top(), forwardWidth, room.height()};
    subscription = {right - subscriptionWidth, room.top(), subscriptionWidth, room.height()};
    rule = {room.left(), room.top(), subscription.left() - boxGap - room.left(), room.height()};
}

bool LaneLayout::isCompact(const Lanes& lanes)
{
    return lanes.laneCount() > 10;
}

int LaneLayout::height(const Lanes& lanes, const QFontMetrics& metrics)
{
    return isCompact(lanes) ? metrics.height() + 12 : 2 * metrics.height() + 22;
}

LanePainter::LanePainter(QPainter& painter, const Lanes& lanes, QPalette palette, const QFont& font)
    : m_painter(painter), m_lanes(lanes), m_palette(std::move(palette)), m_font(font), m_codeFont(fixedFont())
{
    m_painter.setRenderHint(QPainter::Antialiasing);
}

void LanePainter::drawHead(const QRect& rect)
{
    const EntityInfo* topic = m_lanes.topicInfo();
    if (!topic) {
        return;
    }
    const LaneLayout layout(m_lanes, rect);
    const int line = QFontMetrics(m_font).height();
    const QRect box(rect.left() + laneMargin, rect.top() + 8, layout.rule.right() + 1 - rect.left() - laneMargin,
                    line + 14);
    QString count = m_lanes.isCounted() ? Lanes::tr("%1 arrived").arg(formatCount(topic->counts.arrived)) : QString();
    if (topic->counts.unmatched > 0) {
        count += Lanes::tr(", %1 unmatched").arg(formatCount(topic->counts.unmatched));
    }
    const auto light = m_lanes.lastLitRow() ? std::optional(State::Info) : std::nullopt;
    drawWire({layout.trunk, box.bottom()}, {layout.trunk, rect.bottom() + 1}, light);
    drawBox(box, {.iconName = "split", .title = m_lanes.topic().name(), .count = count, .light = State::Info});

    const auto title = [&](const QRect& column, const QString& text) {
        drawText({column.left() + 2, rect.bottom() - line, column.width(), line}, text, m_font,
                 stateColor(State::Muted));
    };
    title(layout.rule, m_lanes.isCounted() ? Lanes::tr("Rules, and messages matched") : Lanes::tr("Rules"));
    title(layout.subscription, Lanes::tr("Subscriptions"));
    title(layout.forward, m_lanes.hasForwards() ? Lanes::tr("Forwarded to") : QString());
}

void LanePainter::drawLane(const QRect& rect, int row, bool selected)
{
    const Lane& lane = m_lanes.at(row);
    const LaneLayout layout(m_lanes, rect);
    const int middle = layout.rule.center().y();
    const int bottom = rect.bottom() + 1;
    const auto trunkLight = [&](int below) {
        return m_lanes.lastLitRow() >= below ? std::optional(State::Info) : std::nullopt;
    };
    if (row + 1 < m_lanes.rowCount()) {
        drawWire({layout.trunk, middle}, {layout.trunk, bottom}, trunkLight(row + 1));
    }
    drawWire({layout.trunk, middle}, {layout.rule.left(), middle},
             m_lanes.isLit(lane) ? trunkLight(row) : std::nullopt);
    drawWire({layout.trunk, rect.top()}, {layout.trunk, middle}, trunkLight(row));

    // A subscription's further rules join its first lane from below.
    const QPoint joint(layout.rule.right() + boxGap / 2 - 2, middle);
    if (!lane.last) {
        drawWire(joint, {joint.x(), bottom}, lightFrom(row + 1));
    }
    drawWire({layout.rule.right(), middle}, joint, lightOf(lane));
    drawBox(layout.rule, ruleBox(lane), selected);
    if (!lane.first) {
        drawWire({joint.x(), rect.top()}, joint, lightFrom(row));
        return;
    }
    drawArrow(joint, {layout.subscription.left(), middle}, lightFrom(row));
    drawBox(layout.subscription, subscriptionBox(lane));
    if (const std::optional<Box> forward = forwardBox(lane)) {
        drawArrow({layout.subscription.right() + 1, middle}, {layout.forward.left(), middle}, forward->light);
        drawBox(layout.forward, *forward);
    }
}

LanePainter::Box LanePainter::ruleBox(const Lane& lane) const
{
    const Mark mark = markOf(m_lanes.verdictOf(lane));
    Box box{.iconName = mark.iconName, .light = lightOf(lane), .iconState = mark.state};
    if (m_lanes.verdictOf(lane) == rules::Verdict::Skipped) {
        box.iconName = "list-filter";
    }
    if (lane.kind == Lane::Kind::NoRules) {
        return {.iconName = "circle-dashed", .title = Lanes::tr("No rules, so it receives nothing"), .dashed = true};
    }
    if (lane.kind == Lane::Kind::Unmatched) {
        const EntityInfo* topic = m_lanes.topicInfo();
        box.iconName = "circle-dashed";
        box.title = Lanes::tr("No rule matches");
        box.count = topic && m_lanes.isCounted() ? formatCount(topic->counts.unmatched) : QString();
        box.dashed = true;
        return box;
    }
    const Rule& rule = m_lanes.topic().rule({*lane.subscription, lane.rule}).rule();
    const QString text = rule.action ? lane.filter + "  →  " + rule.action->text.simplified() : lane.filter;
    box.titleIsCode = LaneLayout::isCompact(m_lanes);
    box.title = box.titleIsCode ? text : rule.name;
    box.detail = text;
    box.detailIsCode = true;
    if (const EntityInfo* subscription = m_lanes.subscriptionInfo(lane); subscription && m_lanes.isCounted()) {
        const auto matches = subscription->counts.ruleMatches.find(rule.name);
        box.count = formatCount(matches == subscription->counts.ruleMatches.end() ? 0 : matches->second);
    }
    return box;
}

LanePainter::Box LanePainter::subscriptionBox(const Lane& lane) const
{
    const EntityInfo* info = m_lanes.subscriptionInfo(lane);
    if (!info) {
        const QString fate = lane.subscription ? QString() : fateOfUnmatched(m_lanes.topic().unmatchedPolicy());
        return {.iconName = "trash-2", .title = fate, .light = lightOf(lane), .dashed = true};
    }
    Box box{.iconName = "funnel",
            .title = info->description.address.subscription,
            .count = formatCount(info->counts.active)};
    if (info->counts.deadLetters > 0) {
        box.alarm = formatCount(info->counts.deadLetters) + '!';
    }
    const rules::SubscriptionOutcome& outcome = m_lanes.outcomeOf(*lane.subscription);
    if (outcome.deadLettered > 0) {
        box.light = State::Error;
        box.detail = outcome.delivered > 0 ? Lanes::tr("gets it, and a dead letter") : Lanes::tr("dead-letters it");
    } else if (outcome.delivered > 0) {
        box.light = State::Success;
        box.detail = outcome.delivered > 1 ? Lanes::tr("gets %1 copies").arg(outcome.delivered) : Lanes::tr("gets it");
    } else if (!m_lanes.topic().subscriptions()[*lane.subscription].takesMessages) {
        box.iconName = "lock";
        box.detail = Lanes::tr("disabled");
        box.dashed = true;
    }
    return box;
}

std::optional<LanePainter::Box> LanePainter::forwardBox(const Lane& lane) const
{
    const auto [name, deadLetters, reached] = m_lanes.forwardOf(lane);
    if (name.isEmpty()) {
        return {};
    }
    Box box{.title = Address::parse(name).path()};
    if (const EntityInfo* target = m_lanes.forwardInfo(name)) {
        const bool isQueue = target->description.kind == EntityKind::Queue;
        const char* kind = isQueue ? "inbox" : "split";
        box.iconName = deadLetters ? "mail-x" : kind;
        if (const QString& onward = target->description.settings.forwardTo; !onward.isEmpty()) {
            box.detail = Lanes::tr("on to %1").arg(Address::parse(onward).path());
        } else if (deadLetters) {
            box.detail = Lanes::tr("dead letters");
        }
        box.count = isQueue ? formatCount(target->counts.active) : QString();
    } else {
        box.iconName = "triangle-alert";
        box.iconState = State::Warning;
        box.detail = Lanes::tr("does not exist");
        box.dashed = true;
    }
    if (reached) {
        box.light = deadLetters || box.dashed ? State::Error : State::Success;
    }
    return box;
}

std::optional<State> LanePainter::lightOf(const Lane& lane) const
{
    if (!m_lanes.isLit(lane)) {
        return {};
    }
    return lane.subscription ? markOf(m_lanes.verdictOf(lane)).state : State::Warning;
}

/// The light of the first lit lane from `row` to the end of its subscription.
std::optional<State> LanePainter::lightFrom(int row) const
{
    while (!m_lanes.isLit(m_lanes.at(row)) && !m_lanes.at(row).last) {
        ++row;
    }
    return lightOf(m_lanes.at(row));
}

void LanePainter::drawBox(const QRect& rect, const Box& box, bool selected)
{
    QPen border(box.light ? stateColor(*box.light) : wireColor({}), 1, box.dashed ? Qt::DashLine : Qt::SolidLine);
    m_painter.setPen(selected ? QPen(m_palette.link(), 2) : border);
    m_painter.setBrush(box.light ? stateBackground(*box.light) : m_palette.alternateBase().color());
    m_painter.drawRoundedRect(QRectF(rect).adjusted(0.5, 0.5, -0.5, -0.5), 5, 5);

    const QFontMetrics metrics(m_font);
    const bool twoLines = !box.detail.isEmpty() && rect.height() > 2 * metrics.height();
    QRect line(rect.left() + 29, rect.center().y() + 1 - (twoLines ? metrics.height() : metrics.height() / 2),
               rect.width() - 37, metrics.height());
    icon(box.iconName, box.light.value_or(box.iconState))
        .paint(&m_painter, rect.left() + 7, rect.center().y() - 7, 16, 16);
    if (twoLines) {
        drawText(line.translated(0, metrics.height()), box.detail, box.detailIsCode ? m_codeFont : m_font,
                 stateColor(box.detailIsCode ? State::Muted : box.light.value_or(State::Muted)));
    }
    for (const auto& [number, state] : {std::pair(box.alarm, State::Error), std::pair(box.count, State::Muted)}) {
        if (!number.isEmpty()) {
            const int width = metrics.horizontalAdvance(number) + 1;
            drawText({line.right() + 1 - width, line.top(), width, line.height()}, number, m_font, stateColor(state));
            line.setWidth(line.width() - width - 6);
        }
    }
    drawText(line, box.title, box.titleIsCode ? m_codeFont : m_font, m_palette.text().color());
}

void LanePainter::drawWire(QPoint from, QPoint to, std::optional<State> light)
{
    m_painter.fillRect(QRect::span(from, to).adjusted(light ? -1 : 0, light ? -1 : 0, 0, 0), wireColor(light));
}

void LanePainter::drawArrow(QPoint from, QPoint to, std::optional<State> light)
{
    drawWire(from, to - QPoint(5, 0), light);
    const QPointF tip = to + QPointF(0, light ? 0 : 0.5);
    m_painter.setPen(Qt::NoPen);
    m_painter.setBrush(wireColor(light));
    m_painter.drawPolygon(QPolygonF({tip, tip + QPointF(-7, -4), tip + QPointF(-7, 4)}));
}

void LanePainter::drawText(const QRect& rect, const QString& text, const QFont& font, const QColor& color)
{
    m_painter.setFont(font);
    m_painter.setPen(color);
    // Only the start can be seen, and shaping a long text is slow.
    const QString shown = QFontMetrics(font).elidedText(text.left(rect.width() / 3 + 8), Qt::ElideRight, rect.width());
    m_painter.drawText(rect, Qt::AlignVCenter | Qt::TextSingleLine, shown);
}

QColor LanePainter::wireColor(std::optional<State> light) const
{
    return light ? stateColor(*light) : blend(lineColor(), m_palette.text().color(), 0.12F);
}

} // namespace busbar::ui
