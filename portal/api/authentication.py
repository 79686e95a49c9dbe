from django.contrib.auth.models import User
from rest_framework.authentication import TokenAuthentication
from rest_framework.exceptions import AuthenticationFailed

from portal.studies.selectors import user_with_token


class HashedTokenAuthentication(TokenAuthentication):
    def authenticate_credentials(self, key: str) -> tuple[User, None]:
        if not (user := user_with_token(key)):
            raise AuthenticationFailed("This token is unknown, or has been revoked.")
        return user, None
