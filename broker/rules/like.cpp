#include "rules/like.h"

#include "rules/dotnet.h"

namespace busbar::rules {

namespace {

struct PatternPiece {
    enum class Kind : quint8 { End, Literal, One, Run };

    Kind kind = Kind::End;
    QChar literal;
    qsizetype next = 0;
};

PatternPiece pieceAt(QStringView pattern, qsizetype position, QStringView escape)
{
    using enum PatternPiece::Kind;
    if (position == pattern.size()) {
        return {};
    }
    const QChar character = pattern[position];
    if (!escape.isEmpty() && character == escape.front()) {
        return position + 1 == pattern.size() ? PatternPiece()
                                              : PatternPiece{Literal, pattern[position + 1], position + 2};
    }
    if (character == u'%' || character == u'_') {
        return {character == u'%' ? Run : One, {}, position + 1};
    }
    return {Literal, character, position + 1};
}

} // namespace

bool isLike(QStringView text, QStringView pattern, QStringView escape)
{
    using enum PatternPiece::Kind;
    if (pattern.size() > maxPatternLength) {
        dotnet::fail(QString("The LIKE pattern is longer than %1 characters.").arg(maxPatternLength));
    }
    // On a mismatch only the latest `%` needs to take one more character: whatever an earlier one could reach, it can.
    qsizetype afterRun = -1;
    qsizetype runEnd = 0;
    qsizetype inPattern = 0;
    qsizetype inText = 0;
    for (;;) {
        const PatternPiece piece = pieceAt(pattern, inPattern, escape);
        const bool textEnded = inText == text.size();
        if (piece.kind == Run) {
            inPattern = afterRun = piece.next;
            runEnd = inText;
        } else if (textEnded) {
            return piece.kind == End;
        } else if (piece.kind == One ? text[inText] != u'\n' : piece.kind == Literal && text[inText] == piece.literal) {
            inPattern = piece.next;
            ++inText;
        } else if (afterRun >= 0 && text[runEnd] != u'\n') {
            inPattern = afterRun;
            inText = ++runEnd;
        } else {
            return false;
        }
    }
}

QString likeExample(QStringView pattern, QStringView escape)
{
    using enum PatternPiece::Kind;
    QString example;
    for (auto piece = pieceAt(pattern, 0, escape); piece.kind != End; piece = pieceAt(pattern, piece.next, escape)) {
        if (piece.kind != Run) {
            example += piece.kind == One ? u'x' : piece.literal;
        }
    }
    return example;
}

} // namespace busbar::rules
