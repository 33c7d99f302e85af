"""The topics of a whole collection, and its map.

Topics are found in a `Sample` of at most MAX_SAMPLE documents. Any other document is located
among those, and takes its topic and its place on the map from its nearest.
"""

from clustering.topics.assigning import MIN_FIT, Assignment, assign, gather, locate
from clustering.topics.finding import Topic, Topics, find_topics
from clustering.topics.layout import lay_out, place
from clustering.topics.levels import split_topic
from clustering.topics.naming import name_topics
from clustering.topics.sample import MAX_SAMPLE, MIN_DOCUMENTS, Sample, prepare
from clustering.topics.texts import topics_of

__all__ = [
    "MAX_SAMPLE",
    "MIN_DOCUMENTS",
    "MIN_FIT",
    "Assignment",
    "Sample",
    "Topic",
    "Topics",
    "assign",
    "find_topics",
    "gather",
    "lay_out",
    "locate",
    "name_topics",
    "place",
    "prepare",
    "split_topic",
    "topics_of",
]
