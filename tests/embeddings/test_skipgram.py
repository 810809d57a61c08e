import random

import numpy as np
import pytest
from gensim.models import Word2Vec

from genderlens.embeddings import compiled
from genderlens.embeddings.coded import code_sentences, write_corpus
from genderlens.embeddings.settings import SkipGramSettings
from genderlens.embeddings.skipgram import embed_texts, train_skipgram
from genderlens.embeddings.vectors import load_vectors, look_up, save_vectors, write_vectors
from genderlens.errors import InputError, InputWarning

SETTINGS = SkipGramSettings(dimensions=10, subsample=0)


def topics(count):
    generator = random.Random(0)
    return [[f"{topic}{generator.randrange(8)}" for _ in range(6)] for topic in generator.choices("añ", k=count)]


@pytest.fixture(params=["gensim", "compiled"])
def settings(request):
    return SETTINGS.model_copy(update={"trainer": request.param})


def test_training_is_repeatable_lowers_the_loss_and_survives_saving(tmp_path, settings):
    (first, losses), (second, _) = (train_skipgram(topics(100), settings, window=2, threads=2) for _ in range(2))
    assert losses[-1] < losses[0]
    save_vectors(first, tmp_path / "vectors.bin")
    words = second.index_to_key
    np.testing.assert_array_equal(look_up(load_vectors(tmp_path / "vectors.bin"), words), look_up(second, words))


def test_words_far_into_a_long_line_are_trained(settings):
    line = ["x", "y"] * 10_000 + [token for sentence in topics(1000) for token in sentence]
    vectors, _ = train_skipgram([line], settings, window=2)
    assert vectors.similarity("a1", "a2") > vectors.similarity("a1", "ñ2") + 0.2


def test_both_trainers_learn_the_same():
    sentences = [[*sentence, "rare"] if number == 7 else sentence for number, sentence in enumerate(topics(6000))]
    settings = [SkipGramSettings(dimensions=10, subsample=0.02, trainer=trainer) for trainer in ("gensim", "compiled")]
    (theirs, their_losses), (ours, our_losses) = (train_skipgram(sentences, each, window=2) for each in settings)
    assert ours.index_to_key == theirs.index_to_key
    np.testing.assert_allclose(our_losses, their_losses, rtol=0.01)
    units = ours.get_normed_vectors(), theirs.get_normed_vectors()  # the loss leaves the vectors' common scale free
    np.testing.assert_allclose(*(each @ each.T for each in units), atol=0.03)


def zipf(count):
    generator = np.random.default_rng(0)
    return [[f"w{int(20 * 50**share)}" for share in generator.random(generator.integers(12))] for _ in range(count)]


def test_the_vocabulary_the_subsampling_and_the_noise_are_those_of_gensim(tmp_path):
    sentences, model = zipf(1000), Word2Vec(sample=0.01)
    model.build_vocab(sentences)
    texts = (text for part in (sentences[:300], sentences[300:]) for text in code_sentences(part))
    corpus = write_corpus(texts, SkipGramSettings(subsample=0.01), tmp_path / "codes")
    assert corpus.words == model.wv.index_to_key
    np.testing.assert_allclose(corpus.kept, model.wv.expandos["sample_int"] / 2**32, atol=1e-6)
    np.testing.assert_allclose(corpus.noise.cumsum(), model.cum_table / model.cum_table[-1], atol=1e-6)


def test_the_reference_gives_the_vectors_of_gensim_on_the_plain_text(write):
    sentences = [sentence for sentence in zipf(3000) if sentence] + [["_", "w20"]] * 5
    text = write("text", "".join(f"{' '.join(sentence)}\n" for sentence in sentences))
    plain = Word2Vec(sg=1, vector_size=10, window=2, negative=10, seed=0, workers=1)
    plain.build_vocab(corpus_file=str(text))
    plain.train(corpus_file=str(text), total_words=plain.corpus_total_words, epochs=5)
    ours, _ = train_skipgram(sentences, SkipGramSettings(dimensions=10, trainer="gensim"), window=2)
    assert len(ours) < len({word for sentence in sentences for word in sentence})
    assert ours.index_to_key == plain.wv.index_to_key
    np.testing.assert_array_equal(ours.vectors, plain.wv.vectors)


def embed(settings=SETTINGS, **options):
    return embed_texts(code_sentences(zipf(1500)), settings, window=3, **options)


@pytest.mark.parametrize("threads", [2, 3, 16])
def test_any_number_of_threads_gives_the_same_bytes(threads):
    alone, together = embed(), embed(threads=threads)
    assert together.vectors.tobytes() == alone.vectors.tobytes()
    assert together.losses == alone.losses


@pytest.fixture
def interrupted(tmp_path, monkeypatch):
    """This folder has the checkpoint of a training that was stopped in the middle of its third epoch."""

    def stop(done, total):
        monkeypatch.setattr(compiled, "CHECKPOINT_SECONDS", 0 if done == total // 2 - 1 else 1000)
        if done == total // 2 + 2:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        embed(checkpoints=tmp_path, progress=stop, threads=2)
    return tmp_path


def test_a_resumed_training_gives_the_same_bytes_and_the_whole_curve(interrupted):
    steps, curve, whole = [], [], embed()
    resumed = embed(checkpoints=interrupted, progress=lambda *step: steps.append(step), watch=curve.append)
    assert steps[0][0] == steps[0][1] // 2
    assert resumed.vectors.tobytes() == whole.vectors.tobytes()
    assert resumed.losses == [row["loss"] for row in curve] == whole.losses
    assert not list(interrupted.iterdir())


def test_a_damaged_checkpoint_or_one_of_other_settings_is_not_used(interrupted):
    other = SETTINGS.model_copy(update={"seed": 1})
    assert embed(other, checkpoints=interrupted).losses == embed(other).losses
    (path,) = interrupted.glob("*.npz")
    path.write_bytes(path.read_bytes()[:-1])
    with pytest.warns(InputWarning, match="damaged"):
        assert embed(checkpoints=interrupted).losses == embed().losses


@pytest.mark.parametrize(
    ("sentences", "negatives"),
    [([["a"], ["b"]] * 5, 10), ([["a", "b", "a", "a"]] * 500, 100)],
    ids=["no pair", "crowd"],
)
def test_two_words_give_finite_vectors(sentences, negatives):
    vectors, losses = train_skipgram(sentences, SETTINGS.model_copy(update={"negatives": negatives}), window=2)
    assert np.isfinite(losses).all() and abs(vectors.vectors).max() < 10


def test_vectors_are_written_as_gensim_writes_them(tmp_path):
    vectors, _ = train_skipgram(topics(100), SETTINGS, window=2)
    save_vectors(vectors, tmp_path / "theirs.bin")
    write_vectors(vectors.index_to_key, vectors.vectors, tmp_path / "ours.bin")
    assert (tmp_path / "ours.bin").read_bytes() == (tmp_path / "theirs.bin").read_bytes()


def test_a_missing_word_is_named_with_near_matches():
    vectors, _ = train_skipgram([["llave", "puerta"]] * 10, SETTINGS, window=2)
    with pytest.raises(InputError, match=r"'llaves' has no vector \(near matches: llave"):
        look_up(vectors, ["puerta", "llaves"])


def test_too_little_text_is_refused():
    with pytest.raises(InputError, match="min_count"):
        train_skipgram([["solo"]], SETTINGS, window=2)
