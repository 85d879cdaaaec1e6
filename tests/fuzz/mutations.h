#pragma once

#include <QByteArrayList>
#include <QRandomGenerator>

extern "C" std::size_t LLVMFuzzerMutate(char* data, std::size_t size, std::size_t room); // libFuzzer's own.

/// Changes to one value that leave the structure around it sound, which changes to bytes seldom do.
/// Each throws Error for input that lacks the structure.
namespace busbar::fuzz {

QByteArray mutateAmqp(const QByteArray& values, QRandomGenerator& random);
QByteArray mutateConversation(const QByteArray& steps, QRandomGenerator& random);
QByteArray mutateJson(const QByteArray& document, QRandomGenerator& random);

} // namespace busbar::fuzz
